// Data files, elements and addresses. Users' text only ever becomes a text node.

const RUN = JSON.parse(document.getElementById("run").textContent);
const $ = (selector) => document.querySelector(selector);

// A page opened from disk may not fetch, so each data file is a script that calls `deliver`.
const requests = new Map();
window.deliver = (content) => document.currentScript.resolve(content);

function load(path) {
  if (!requests.has(path)) {
    const request = new Promise((resolve, reject) => {
      const onerror = () => reject(new Error(`${path} is missing. Unzip or copy the whole report folder.`));
      document.head.append(element("script", { src: path, resolve, onerror }));
    });
    requests.set(path, request);
  }
  return requests.get(path);
}

async function loadEntry(folder, position) {
  const shard = await load(`${folder}/${Math.floor(position / RUN.shard_words)}.js`);
  return shard[position % RUN.shard_words];
}

// The word list of a pair or of a language, with a way back from a word to its position.
async function loadIndex(folder) {
  const index = await load(`${folder}/index.js`);
  index.folder = folder;
  index.positions ??= new Map(index.words.map((word, position) => [word, position]));
  return index;
}

function element(name, properties = {}, ...children) {
  const node = Object.assign(document.createElement(name), properties);
  fill(node, ...children);
  return node;
}

function fill(node, ...children) {
  node.replaceChildren(...children.flat().filter((child) => child || child === 0));
}

// The tag picks the font: Chinese and Japanese draw many of the same characters differently.
const tag = (language) => language.replaceAll("_", "-");
const phrase = (text, language, className = "") => element("bdi", { lang: tag(language), className }, text);
const percent = (share) => `${Math.round(100 * share)}%`;
const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

function meter(share, className = "") {
  const bar = element("span");
  bar.style.width = percent(Math.min(1, Math.abs(share)));
  return element("span", { className: `meter ${className}` }, bar);
}

function confidenceMeter(confidence) {
  const level = confidence >= 0.7 ? "high" : confidence >= 0.4 ? "middle" : "low";
  return element("span", { className: "figure" }, meter(confidence, level), percent(confidence));
}

const address = (...parts) => `#${parts.map(encodeURIComponent).join("/")}`;
