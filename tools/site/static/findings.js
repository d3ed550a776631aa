// Marks the number in a finding's box, from the table of verdicts that findings.py has made.

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches(".finding")) return;
  event.preventDefault();
  const typed = form.querySelector("input").value.trim().replaceAll("−", "-");
  const table = JSON.parse(form.dataset.verdicts);
  const [, verdict] = table.findLast(([from]) => from <= Number(typed)) ?? table[0];
  const status = form.querySelector("[role=status]");
  // A comma may be a decimal point or mark the thousands.
  status.textContent = NUMBER.test(typed)
    ? `${typed}: ${verdict}`
    : "Type one number, with no commas or units, such as 1250.5 or 3e-4.";
  status.className = NUMBER.test(typed) && verdict.startsWith("Right") ? "right" : "wrong";
});
