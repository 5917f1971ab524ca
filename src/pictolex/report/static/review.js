// Review: one word at a time, in the order of `pair.queue`. Gold is never shown here.

const OFFERED = 9;
const review = { pair: null, entry: null, offered: [], history: [], skipped: new Set(), turn: Promise.resolve() };

// Keys can come faster than words load, so each action waits for the one before it.
function inTurn(action) {
  review.turn = review.turn.then(action).catch((error) => warn(error.message));
  return review.turn;
}

function pendingWords(pair) {
  const accepted = pair.decisions.accepted();
  return pair.queue.filter((position) => {
    const word = pair.words[position];
    const rejected = pair.decisions.verdict(word, pair.targets[pair.best[position][0]]);
    return !accepted.has(word) && !rejected && !review.skipped.has(word);
  });
}

async function drawReview() {
  const { pair } = review;
  const pending = pendingWords(pair);
  const decided = counted(pair.decisions.rows().length, "decision");
  $("#progress").textContent = `${decided} · ${counted(pending.length, "word")} to go`;
  $("#known-setting").textContent = `known: ${pair.name}.known.tsv`;
  review.entry = pending.length ? await loadWord(pair, pending[0]) : null;
  $("#actions").hidden = !review.entry;
  if (!review.entry) return fill($("#card"), element("h2", {}, "Nothing is left to review."));
  const { entry } = review;
  review.offered = entry.candidates.filter(({ word }) => !pair.decisions.verdict(entry.word, word)).slice(0, OFFERED);
  const choices = review.offered.map(({ word }, rank) => element(
    "button", { onclick: () => act(String(rank + 1)) }, element("kbd", {}, rank + 1), phrase(word, pair.target)));
  const photos = await sideBySide(pair, entry.word, review.offered[0].word);
  $("#typed").lang = tag(pair.target);
  fill($("#card"), headline(pair, entry, review.offered[0]), element("div", { className: "choices" }, choices), photos);
}

function decide(target, verdict) {
  if (!review.entry || !target) return;
  const { decisions } = review.pair;
  const source = review.entry.word;
  const before = decisions.verdict(source, target);
  decisions.set(source, target, verdict);
  review.history.push(() => decisions.set(source, target, before));
}

function skip() {
  const word = review.entry?.word;
  review.skipped.add(word);
  review.history.push(() => review.skipped.delete(word));
}

const ACTIONS = {
  a: () => decide(review.offered[0]?.word, "right"),
  r: () => decide(review.offered[0]?.word, "wrong"),
  s: skip,
  u: () => review.history.pop()?.(),
};
for (let rank = 0; rank < OFFERED; rank++) ACTIONS[rank + 1] = () => decide(review.offered[rank]?.word, "right");

function act(key) {
  inTurn(ACTIONS[key]);
  inTurn(drawReview);
}

function showReview(pair) {
  return inTurn(() => {
    if (review.pair !== pair) Object.assign(review, { pair, history: [], skipped: new Set() });
    pair.decisions.read();
    return drawReview();
  });
}

function startReview() {
  for (const button of document.querySelectorAll("[data-key]")) button.onclick = () => act(button.dataset.key);
  $("#download").onclick = () => inTurn(() => review.pair.decisions.download());
  $("#typing").onsubmit = (event) => {
    event.preventDefault();
    const typed = $("#typed").value.replace(/\s+/g, " ").trim().normalize();
    $("#typed").value = "";
    $("#typed").blur();
    const inVocabulary = [typed, typed.toLowerCase()].find((word) => review.pair.targets.includes(word));
    inTurn(() => decide(inVocabulary ?? typed, "right"));
    inTurn(drawReview);
  };
  document.addEventListener("keydown", (event) => {
    if ($("#review").hidden || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    if (event.target.matches("input, select")) return void (event.key === "Escape" && event.target.blur());
    // On a keyboard with another alphabet, go by the key's place.
    const key = /^[a-z0-9]$/i.test(event.key) ? event.key.toLowerCase() : event.code.match(/^(?:Key|Digit)(.)$/)?.[1].toLowerCase();
    if (key === "t") $("#typed").focus();
    else if (key in ACTIONS) act(key);
    else return;
    event.preventDefault();
  });
}
