// The address is #view/pair/word, so every word has a link and the back button works.

const tabs = [...document.querySelectorAll("nav a")];

function warn(message) {
  $("#warning").textContent = message;
  $("#warning").hidden = false;
}

async function showTimes() {
  const row = (cells) => element("tr", {}, cells.map((cell) => element("td", {}, cell.toLocaleString("en"))));
  fill($("#times"), (await load("times.js")).map(row));
}

async function route() {
  const [wanted, wantedPair, word] = location.hash.slice(1).split("/").map(decodeURIComponent);
  const name = RUN.pairs.includes(wantedPair) ? wantedPair : RUN.pairs[0];
  const { view } = (tabs.find((tab) => tab.dataset.view === wanted) ?? tabs[0]).dataset;
  for (const tab of tabs) {
    tab.href = address(tab.dataset.view, name);
    tab.ariaCurrent = tab.dataset.view === view;
    document.getElementById(tab.dataset.view).hidden = tab.dataset.view !== view;
  }
  for (const part of document.querySelectorAll("[data-pair]")) part.hidden = part.dataset.pair !== name;
  $("#pair").value = name;
  $("#pair").onchange = () => {
    location.hash = address(view, $("#pair").value);
    $("#pair").blur();
  };
  if (view === "results") return showTimes();
  if (view !== "dictionary" && view !== "review") return;
  const asked = location.hash;
  const pair = await loadIndex(`pairs/${name}`);
  if (asked !== location.hash) return;
  pair.decisions ??= new Decisions(pair);
  await (view === "review" ? showReview(pair) : showDictionary(pair, word));
}

startDictionary();
startReview();
$("#heat").onchange = () => document.body.classList.toggle("no-heat", !$("#heat").checked);
window.onunhandledrejection = (event) => warn(event.reason.message);
window.onhashchange = route;
route();
