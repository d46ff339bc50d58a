"""Asking AP for results. The key goes in a header, to the one address that the user named."""

import os
import re
import time
from dataclasses import dataclass
from datetime import date

import httpx
from pydantic import SecretStr

from nightwatch.election.reader import MAX_BYTES
from nightwatch.errors import NightwatchError
from nightwatch.log.ap.response import Response, parse_response
from nightwatch.log.ap.seats import OFFICES, Seats

KEY_VARIABLE = "AP_API_KEY"
_LOOPBACK = ("127.0.0.1", "::1", "localhost")
_ORIGIN = "AP's reply"


class FetchError(NightwatchError):
    """A request that brought no results. wait: the seconds that the server asked us to stay away."""

    def __init__(self, cause: str, wait: float = 0) -> None:
        super().__init__(cause)
        self.wait = wait


def key_from_environment() -> SecretStr:
    key = SecretStr(os.environ.get(KEY_VARIABLE, "").strip())
    if not key:
        raise NightwatchError(f"--ap needs your AP key in the environment variable {KEY_VARIABLE}")
    if not re.fullmatch(r"[!-~]+", key.get_secret_value()):
        raise NightwatchError(f"{KEY_VARIABLE} holds spaces or characters that no key has; copy it again")
    return key


def first_request(address: str, day: date, seats: Seats) -> httpx.URL:
    """The request for everything that a forecast needs. A date or a filter in `address` is kept."""
    try:
        url = httpx.URL(address)
        secure = url.host and (url.scheme == "https" or (url.scheme == "http" and url.host in _LOOPBACK))
    except (httpx.InvalidURL, ValueError):
        secure = False
    if not secure:
        raise NightwatchError("--ap-url must be an https:// address, since the key is sent to it")
    path = url.path.rstrip("/")
    if "/elections/" not in path:
        path = f"{path.removesuffix('/elections')}/elections/{day}"
    wanted = {"resultsType": "l"}
    if seats.offices <= set(OFFICES):
        wanted["officeID"] = ",".join(sorted(seats.offices))
    if len(seats.states) == 1 and all(seats.states):
        wanted["statePostal"] = min(seats.states)
    given = {name.lower() for name in url.params}
    # AP takes race ids only in place of other filters.
    added = {name: value for name, value in wanted.items() if not given & {name.lower(), "raceid"}}
    return url.copy_with(path=path).copy_merge_params(added | {"format": "json"})


@dataclass(frozen=True)
class Client:
    """timeout: the seconds that a server may be silent. A whole reply may take three times as long."""

    first: httpx.URL
    key: SecretStr
    timeout: float = 15.0

    def connect(self) -> httpx.Client:
        # A proxy sees nothing of an https request, but would see the key in a plain one.
        return httpx.Client(
            timeout=self.timeout, follow_redirects=False, trust_env=self.first.scheme == "https"
        )

    def fetch(self, connection: httpx.Client, url: httpx.URL) -> Response:
        """No error quotes the server or the library, either of which might repeat the key."""
        try:
            status, wait, content = self._get(connection, url)
        except httpx.TimeoutException:
            raise FetchError("AP did not answer in time") from None
        except httpx.ConnectError:
            raise FetchError(f"cannot connect to {self.first.host}") from None
        except (httpx.HTTPError, httpx.InvalidURL):
            raise FetchError("AP's reply was cut off or garbled") from None
        if status == httpx.codes.OK:
            return parse_response(content, _ORIGIN)
        if status == httpx.codes.TOO_MANY_REQUESTS or b"quota" in content.lower():
            cause = "the key's quota is used up"
        elif status in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
            cause = f"AP refused the key in {KEY_VARIABLE}"
        elif httpx.codes.is_redirect(status):
            cause = "AP redirected the request, and the key does not follow redirects"
        else:
            cause = f"AP answered {self.first.path} with an error"
        raise FetchError(f"{cause} (HTTP {status})", float(wait) if re.fullmatch(r"[0-9]{1,6}", wait) else 0)

    def following(self, link: str) -> httpx.URL | None:
        """A response's next request, or None if that leads to another server."""
        try:
            url = self.first.join(link)
            if (url.host, url.port) != (self.first.host, self.first.port):
                return None
            # Our own scheme, since v2 writes its links with http.
            return self.first.copy_with(raw_path=url.raw_path)
        except (httpx.InvalidURL, ValueError):
            return None

    def masked(self, text: str) -> str:
        return text.replace(self.key.get_secret_value(), "***")

    def _get(self, connection: httpx.Client, url: httpx.URL) -> tuple[int, str, bytes]:
        # Addresses end up in logs, so a key that v2 put in a link is taken out.
        kept = [
            (name, value)
            for name, value in url.params.multi_items()
            if name.lower() != "apikey" and value != self.key.get_secret_value()
        ]
        deadline, content = time.monotonic() + 3 * self.timeout, bytearray()
        with connection.stream(
            "GET",
            url.copy_with(params=tuple(kept)),
            headers={"x-api-key": self.key.get_secret_value(), "Accept": "application/json"},
        ) as reply:
            for chunk in reply.iter_bytes():
                content += chunk
                if len(content) > MAX_BYTES:
                    raise FetchError(f"{_ORIGIN} is over the limit of {MAX_BYTES // 1_000_000} MB")
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("too slow")
            return reply.status_code, reply.headers.get("Retry-After", ""), bytes(content)
