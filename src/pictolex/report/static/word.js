// One word: the photos of both languages, and its candidates with their evidence.

const EVIDENCE = {
  visual: "the two words come with similar pictures",
  linguistic: "the captioner uses them alike",
  context: "they keep the company of words that translate each other",
  form: "they inflect alike",
  spelling: "they are spelled alike",
  shared: "they describe the very same photos",
  links: "an aligner links them in translated sentences",
  sentences: "they occur in the same sentence pairs",
  known: "your own verdicts",
  competition: "marks down a candidate that suits other words better",
  hubness: "marks down words that are close to everything",
};

async function loadWord(pair, position) {
  const [gold, ...rows] = await loadEntry(pair.folder, position);
  const candidates = rows.map(([target, score, confidence, ...evidence]) => (
    { word: pair.targets[target], score, confidence, evidence }
  ));
  return { word: pair.words[position], count: pair.counts?.[position], gold, candidates };
}

// Algorithm 1's weights, as a veil that lifts where the word is.
function heatMap(encoded) {
  const weights = Uint8Array.from(atob(encoded), (character) => character.charCodeAt(0));
  const side = Math.round(Math.sqrt(weights.length));
  const veil = new ImageData(side, side);
  weights.forEach((weight, cell) => veil.data.set([12, 16, 32, 180 * (1 - Math.sqrt(weight / 255))], 4 * cell));
  const grid = element("canvas", { width: side, height: side });
  grid.getContext("2d").putImageData(veil, 0, 0);
  const canvas = element("canvas", { width: 64, height: 64, className: "heat" });
  Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" }).drawImage(grid, 0, 0, 64, 64);
  return canvas;
}

async function examples(language, word) {
  const folder = `languages/words/${language}`;
  const index = RUN.illustrated.includes(language) ? await loadIndex(folder) : null;
  const found = index?.positions.has(word) ? await loadEntry(folder, index.positions.get(word)) : [];
  const figures = found.map(([photo, heat, before, match, after]) => element(
    "figure", {},
    photo && element("div", { className: "photo" },
      element("img", { src: `languages/photos/${photo}.webp`, alt: "" }), heat && heatMap(heat)),
    element("figcaption", { lang: tag(language), dir: "auto" }, before, match && element("mark", {}, match), after),
  ));
  return element("div", { className: "side" },
    element("h3", {}, element("span", { className: "code" }, language), phrase(word, language)),
    figures.length ? element("div", { className: "photos" }, figures) : element("p", { className: "quiet" }, "No captions to show."),
  );
}

async function sideBySide(pair, source, target) {
  if (![pair.source, pair.target].some((language) => RUN.illustrated.includes(language))) return null;
  const sides = await Promise.all([examples(pair.source, source), examples(pair.target, target)]);
  return element("div", { className: "sides" }, sides);
}

function headline(pair, entry, candidate) {
  const facts = [entry.count && `seen ${counted(entry.count, "time")}`];
  if (candidate.confidence !== null) facts.push(`confidence ${percent(candidate.confidence)}`);
  return element("div", { className: "headline" },
    element("h2", {}, phrase(entry.word, pair.source), element("span", { className: "arrow" }, "→"), phrase(candidate.word, pair.target, "target")),
    element("p", { className: "quiet" }, facts.filter(Boolean).join(" · ")),
  );
}

function verdictButton(pair, source, target, verdict, redraw) {
  const pressed = pair.decisions.verdict(source, target) === verdict;
  const onclick = () => {
    pair.decisions.set(source, target, pressed ? null : verdict);
    redraw();
  };
  const [sign, action] = verdict === "right" ? ["✓", "Accept"] : ["✕", "Reject"];
  const label = `${action} ${target}`;
  return element("button", { className: `verdict ${verdict}`, ariaPressed: pressed, ariaLabel: label, title: label, onclick }, sign);
}

function candidateTable(pair, entry, shown, choose, redraw) {
  // A verdict outweighs everything, and would leave the other bars empty.
  const sizes = entry.candidates.flatMap(({ evidence }) => evidence.filter((_, term) => pair.evidence[term] !== "known"));
  const largest = Math.max(1e-9, ...sizes.map(Math.abs));
  const figure = (value) => element("span", { className: "figure" },
    meter(value / largest, value < 0 ? "against" : ""), value.toFixed(2).replace("-", "−"));
  const rows = entry.candidates.map((candidate, rank) => element(
    "tr", { className: rank === shown ? "shown" : "" },
    element("td", { className: "quiet" }, rank + 1),
    element("th", { scope: "row" },
      element("button", { className: "link", onclick: () => choose(rank) }, phrase(candidate.word, pair.target)),
      entry.gold.includes(candidate.word) && element("span", { className: "badge" }, "gold")),
    element("td", { className: "verdicts" }, ["right", "wrong"].map((v) => verdictButton(pair, entry.word, candidate.word, v, redraw))),
    pair.confidence && element("td", {}, confidenceMeter(candidate.confidence)),
    element("td", {}, candidate.score.toFixed(2).replace("-", "−")),
    candidate.evidence.map((value) => element("td", {}, figure(value))),
  ));
  const titles = ["", "Candidate", "Verdict", pair.confidence && "Confidence", "Score", ...pair.evidence];
  const head = element("tr", {}, titles.filter((title) => title !== null).map((title) => element("th", { scope: "col" }, title)));
  return element("div", { className: "scroll" },
    element("table", { className: "candidates" }, element("thead", {}, head), element("tbody", {}, rows)));
}

function evidenceKey(pair) {
  const terms = pair.evidence.filter((name) => name in EVIDENCE);
  return element("p", { className: "quiet key" }, "The score is the sum of the evidence. ",
    terms.flatMap((name) => [element("b", {}, name), `: ${EVIDENCE[name]}. `]));
}

function wordChips(title, words, language) {
  return words?.length > 0 && element("p", { className: "chips" },
    element("span", { className: "quiet" }, title), words.map((word) => phrase(word, language, "chip")));
}

let latestWordPage = 0;

async function showWord(pair, position, shown = 0) {
  const request = ++latestWordPage;
  const entry = await loadWord(pair, position);
  const photos = await sideBySide(pair, entry.word, entry.candidates[shown].word);
  if (request !== latestWordPage) return;
  const redraw = () => {
    markAccepted(pair);
    showWord(pair, position, shown);
  };
  fill($("#word"),
    element("a", { className: "back", href: address("dictionary", pair.name) }, "← All words"),
    headline(pair, entry, entry.candidates[shown]),
    wordChips("Gold answer", entry.gold, pair.target),
    wordChips("Accepted", pair.decisions.accepted().get(entry.word), pair.target),
    photos,
    candidateTable(pair, entry, shown, (rank) => showWord(pair, position, rank), redraw),
    evidenceKey(pair),
  );
}
