// The word list: search, filters, and rows drawn as they scroll into view.

const PAGE_ROWS = 50;
const PLAIN_LETTERS = { ß: "ss", ø: "o", ł: "l", đ: "d", ı: "i", æ: "ae", œ: "oe", ς: "σ" };
// Accents, Hebrew points and Arabic vowel signs. Other marks, as in Devanagari or kana, spell the word.
const ACCENTS = /[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]/g;

function fold(text) {
  const bare = text.normalize("NFKD").toLowerCase().replace(ACCENTS, "");
  return bare.replace(/[ßøłđıæœς]/g, (letter) => PLAIN_LETTERS[letter]);
}

const folded = (pair) => (pair.folded ??= { words: pair.words.map(fold), targets: pair.targets.map(fold) });

// Where a word is listed: whole matches, then beginnings, then the rest; and within each, by
// itself, by its first translation, by another. Without a query, punctuation goes last.
function tierOf(pair, query) {
  if (!query) return (position) => (/[\p{L}\p{N}]/u.test(pair.words[position]) ? 0 : 1);
  const closeness = (word) => (!word.includes(query) ? Infinity : word === query ? 0 : word.startsWith(query) ? 3 : 6);
  const { words } = folded(pair);
  const targets = folded(pair).targets.map(closeness);
  return (position) => pair.best[position].reduce(
    (tier, target, rank) => Math.min(tier, targets[target] + (rank ? 2 : 1)), closeness(words[position]));
}

function search(pair, text, leastConfidence, leastCount) {
  const tier = tierOf(pair, fold(text.trim()));
  const tiers = Array.from({ length: 9 }, () => []);
  for (let position = 0; position < pair.words.length; position++) {
    if (pair.confidence?.[position] < leastConfidence || pair.counts?.[position] < leastCount) continue;
    tiers[tier(position)]?.push(position);
  }
  return [].concat(...tiers);
}

const list = { pair: null, matches: [], current: null, scrolled: 0 };

function wordRow(pair, position) {
  const word = pair.words[position];
  const [first, ...others] = pair.best[position].map((target) => phrase(pair.targets[target], pair.target));
  return element("a", { className: "row", href: address("dictionary", pair.name, word), word },
    phrase(word, pair.source, "source"),
    element("span", { className: "targets" }, first, element("span", { className: "others" }, others)),
    pair.confidence && confidenceMeter(pair.confidence[position]),
  );
}

function drawMoreRows() {
  const drawn = $("#rows").childElementCount;
  $("#rows").append(...list.matches.slice(drawn, drawn + PAGE_ROWS).map((position) => wordRow(list.pair, position)));
  markAccepted(list.pair);
}

function markAccepted(pair) {
  const accepted = pair.decisions.accepted();
  for (const row of $("#rows").children) {
    row.classList.toggle("accepted", accepted.has(row.word));
    row.ariaCurrent = row.word === list.current;
  }
}

function refreshList() {
  const { pair } = list;
  if (!pair) return;
  const leastConfidence = $("#least-confidence").value / 100;
  $("#least-confidence-value").textContent = percent(leastConfidence);
  list.matches = search(pair, $("#search").value, leastConfidence, Number($("#least-count").value));
  $("#matches").textContent = `${list.matches.length.toLocaleString("en")} of ${counted(pair.words.length, "word")}`;
  fill($("#rows"));
  $("#rows").parentElement.scrollTop = 0;
  drawMoreRows();
}

async function showDictionary(pair, word) {
  const chosen = pair.positions.has(word);
  // Beside the list, open on a word worth seeing: confident, and neither rare nor a function word.
  const position = chosen ? pair.positions.get(word) : pair.featured;
  list.current = pair.words[position];
  // On a phone the word takes the list's place, and the list comes back where it was left.
  if (!$("#dictionary").matches(".reading")) list.scrolled = scrollY;
  $("#dictionary").classList.toggle("reading", chosen);
  scrollTo(0, chosen ? 0 : list.scrolled);
  $("#word").scrollTop = 0;
  $("#least-confidence").closest("label").hidden = !pair.confidence;
  $("#least-count").closest("label").hidden = !pair.counts;
  if (list.pair !== pair) {
    list.pair = pair;
    refreshList();
  }
  markAccepted(pair);
  await showWord(pair, position);
  setTimeout(() => folded(pair), 50); // ready before the first keystroke
}

function startDictionary() {
  for (const id of ["#search", "#least-confidence", "#least-count"]) $(id).oninput = refreshList;
  $("#search").onkeydown = (event) => {
    if (event.key === "Enter" && !event.isComposing) $("#rows a")?.click();
  };
  const nearEnd = new IntersectionObserver((seen) => seen.at(-1).isIntersecting && list.pair && drawMoreRows());
  nearEnd.observe($("#rows-end"));
}
