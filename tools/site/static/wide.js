// Whatever is wider than the page scrolls by itself, says so, and can be scrolled from the keyboard.
const WIDE = "article :is(.math-wrapper > div, .table-wrapper, .text_html, pre)";
const SMALLEST_FORMULA = matchMedia("print").matches ? 0 : 0.75; // of its size; paper cannot scroll

function fitFormula(block) {
  const formula = block.querySelector("mjx-container");
  formula.style.zoom = 1;
  formula.style.zoom = Math.max(SMALLEST_FORMULA, Math.min(1, (block.clientWidth - 2) / block.scrollWidth));
}

function mark(block) {
  if (block.matches(".math-wrapper > div") && block.querySelector("mjx-container")) fitFormula(block);
  const scrolls = block.scrollWidth > block.clientWidth + 1;
  const sign = block.nextElementSibling?.matches(".scroll-sign") && block.nextElementSibling;
  if (scrolls && !sign) {
    block.tabIndex = 0;
    block.insertAdjacentHTML("afterend", '<div class="scroll-sign" aria-hidden="true">scroll for the rest →</div>');
  } else if (!scrolls && sign) {
    block.removeAttribute("tabindex");
    sign.remove();
  }
}

window.addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  await document.fonts.ready;
  const widths = new WeakMap();
  const observer = new ResizeObserver((entries) => {
    for (const { target, contentRect } of entries) {
      if (widths.get(target) !== contentRect.width) mark(target);
      widths.set(target, contentRect.width);
    }
  });
  document.querySelectorAll(WIDE).forEach((block) => observer.observe(block));
});
