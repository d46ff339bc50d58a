// Every frame was worded and escaped when the page was written; this only swaps them in.
const { live, frames } = JSON.parse(document.getElementById("replay").textContent);
const pieces = document.querySelectorAll("template");
const [slider, play] = ["row", "play"].map((id) => document.getElementById(id));
const STEP_MS = 350;
const RELOAD_MS = 15000;
let playing = null;

function show(at) {
  const frame = frames[at];
  slider.value = at;
  slider.ariaValueText = document.getElementById("when").textContent = frame.label;
  for (const part of document.querySelectorAll("[data-part]")) {
    part.replaceChildren(pieces[frame.parts[part.dataset.part]].content.cloneNode(true));
  }
  for (const cursor of document.querySelectorAll(".cursor")) cursor.setAttribute("transform", `translate(${frame.x})`);
}

const atEnd = () => slider.value === slider.max;

function pause() {
  clearInterval(playing);
  playing = null;
  play.textContent = "Replay";
}

slider.addEventListener("input", () => {
  pause();
  show(slider.valueAsNumber);
});
play.addEventListener("click", () => {
  if (playing) return pause();
  if (atEnd()) show(0);
  play.textContent = "Pause";
  playing = setInterval(() => (atEnd() ? pause() : show(slider.valueAsNumber + 1)), STEP_MS);
});

// A reader who is looking back, or has a table open, is not interrupted.
if (live) setInterval(() => atEnd() && !document.querySelector("details[open]") && location.reload(), RELOAD_MS);
slider.value = slider.max;
document.getElementById("controls").hidden = frames.length < 2;
