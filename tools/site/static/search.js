// The search page. Pagefind finds and ranks the sections that search.py has indexed.
import * as pagefind from "../pagefind/pagefind.js";

const AT_A_TIME = 10;
// The course is in British spelling.
const SPELLINGS = [
  [/(\w{3}[iy])z(e|ing|ation)/gi, "$1s$2"],
  [/\b(cent)er(ed|ing|s)?\b/gi, "$1re"],
  [/\b(col|neighb|tum|behavi)or/gi, "$1our"],
];

const [list, status, more] = ["results", "status", "more"].map((id) => document.getElementById(`search-${id}`));
const typed = new URLSearchParams(location.search).get("q")?.trim() ?? "";
document.querySelector("article input").value = typed;

await pagefind.options({ ranking: { metaWeights: { defines: 40, title: 5 } } });
const query = SPELLINGS.reduce((text, [american, british]) => text.replace(american, british), typed);
const results = typed ? (await pagefind.search(query)).results : [];
status.textContent = typed && `Sections that match “${typed}”: ${results.length}`;

async function showMore() {
  const sections = await Promise.all(results.splice(0, AT_A_TIME).map((result) => result.data()));
  for (const { raw_url, meta, excerpt } of sections) {
    const [, page, anchor] = raw_url.match(/^\/(.*)\/at-(.*)\.html$/);
    const title = document.querySelector(`.sidebar-tree a[href="${page}.html"]`).textContent;
    const textContent = meta.title === title ? title : `${title} › ${meta.title}`;
    list.appendChild(document.createElement("li")).append(
      Object.assign(document.createElement("a"), { href: `${page}.html#${anchor}`, textContent }),
      Object.assign(document.createElement("p"), { innerHTML: excerpt }), // Pagefind escapes it
    );
  }
  more.hidden = !results.length;
}

more.addEventListener("click", async () => {
  const shown = list.children.length;
  await showMore();
  list.children[shown].firstChild.focus();
});
showMore();
