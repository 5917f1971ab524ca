// The reviewer's verdicts: those that the run was given, under those made in this browser.

class Decisions {
  constructor(pair) {
    this.key = `pictolex/${RUN.name}/${pair.name}`;
    this.name = pair.name;
    this.given = new Map(pair.known.map(([source, target, verdict]) => [`${source}\t${target}`, verdict]));
    this.made = new Map();
    this.read();
  }

  // A verdict is stored with the file's at that time. Once the file says otherwise, the file wins.
  read() {
    try {
      if (!this.unsaved) this.made = new Map(JSON.parse(localStorage.getItem(this.key)));
    } catch {
      this.unsaved = true;
    }
    for (const [key, { over }] of this.made) {
      if (over !== (this.given.get(key) ?? null)) this.made.delete(key);
    }
  }

  verdict(source, target) {
    const key = `${source}\t${target}`;
    return this.made.has(key) ? this.made.get(key).verdict : (this.given.get(key) ?? null);
  }

  // `verdict` is "right", "wrong", or null for none.
  set(source, target, verdict) {
    this.read(); // another tab may have written
    const key = `${source}\t${target}`;
    const over = this.given.get(key) ?? null;
    if (verdict === over) this.made.delete(key);
    else this.made.set(key, { verdict, over });
    try {
      localStorage.setItem(this.key, JSON.stringify([...this.made]));
    } catch {
      this.unsaved = true;
    }
    if (this.unsaved) warn("This browser does not keep your decisions. Download them before you close the page.");
  }

  rows() {
    const pairs = [...new Set([...this.given.keys(), ...this.made.keys()])].map((key) => key.split("\t"));
    return pairs.map((pair) => [...pair, this.verdict(...pair)]).filter((row) => row[2]);
  }

  // Each source word's accepted translations.
  accepted() {
    const found = new Map();
    for (const [source, target, verdict] of this.rows()) {
      if (verdict === "right") found.set(source, [...(found.get(source) ?? []), target]);
    }
    return found;
  }

  // The file holds the given verdicts too, so it can replace the earlier one.
  download() {
    this.read();
    const cell = (text) => (text.includes('"') ? `"${text.replaceAll('"', '""')}"` : text);
    const lines = [["source", "target", "verdict"], ...this.rows()].map((row) => `${row.map(cell).join("\t")}\n`);
    const href = URL.createObjectURL(new Blob(lines, { type: "text/tab-separated-values" }));
    element("a", { href, download: `${this.name}.known.tsv` }).click();
  }
}
