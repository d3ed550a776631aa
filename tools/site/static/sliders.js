// Play the frames that were drawn at build time. A frame is fetched only when it is next in line.
document.addEventListener("DOMContentLoaded", () => {
  for (const slider of document.querySelectorAll(".slider")) {
    const image = slider.querySelector("img");
    const controls = [...slider.querySelectorAll("input")];
    const address = (steps) => `${slider.dataset.frames}/${steps.join("-")}.webp`;
    const position = () => controls.map((control) => control.valueAsNumber);

    // One frame loads at a time, so a fast drag on a slow line still shows pictures on the way.
    const showLatest = () => {
      const wanted = address(position());
      if (image.complete && image.getAttribute("src") !== wanted) image.src = wanted;
    };
    image.addEventListener("load", showLatest);

    controls.forEach((control, index) => {
      const fetchNeighbours = () => {
        for (const step of [control.valueAsNumber - 1, control.valueAsNumber + 1]) {
          if (step >= 0 && step <= control.max) new Image().src = address(position().with(index, step));
        }
      };
      control.addEventListener("input", () => {
        const label = control.dataset.labels.split("\n")[control.value];
        control.previousElementSibling.textContent = label;
        control.setAttribute("aria-valuetext", label);
        showLatest();
      });
      control.addEventListener("focus", fetchNeighbours);
      control.addEventListener("change", fetchNeighbours);
    });
  }
});
