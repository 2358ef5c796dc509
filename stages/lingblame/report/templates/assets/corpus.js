// A corpus as examples.py packs it, and the search for the words that a request names.
"use strict";

// The way back from `as_text` in packing.py.
function bytesOf(text) {
  const groups = new DataView(new ArrayBuffer((text.length - 1) / 5 * 4));
  for (let group = 0; group < groups.byteLength / 4; group++) {
    let number = 0;
    for (let place = 5; place > 0; place--) {
      const code = text.charCodeAt(5 * group + place);
      number = 85 * number + code - 40 - (code > 60) - (code > 92);
    }
    groups.setUint32(4 * group, number, true);
  }
  return new Uint8Array(groups.buffer, 0, groups.byteLength - text[0]);
}

// The way back from `packed`.
async function unpack(text) {
  const stream = new Blob([bytesOf(text)]).stream().pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer()), end = bytes.indexOf(0);
  return JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)), (_, value) => {
    if (!Array.isArray(value?.["#array"])) return value;
    const [start, length, bits] = value["#array"], numbers = Array(length).fill(0), own = bytes.subarray(end + 1 + start);
    if (bits < 8) return numbers.map((_, index) => own[index * bits >> 3] >> index * bits % 8 & 2 ** bits - 1);
    for (let byte = 0; byte < length * bits / 8; byte++) numbers[byte % length] += own[byte] * 256 ** Math.floor(byte / length);
    return numbers;
  });
}

class Corpus {
  static #loading = new Map();
  static #received = new Map();

  static receive(slug, packed) { Corpus.#received.set(slug, packed); }

  static async load(slug) {
    if (!/^[a-z0-9][a-z0-9_.-]*$/.test(slug ?? "")) throw new Error("This address names no corpus.");
    if (!Corpus.#loading.has(slug)) {
      const src = `${document.body.dataset.root}site/corpora/corpus-${slug}/examples.js`;
      const script = new Promise((onload, reject) => {
        const onerror = () => reject(new Error(`${src} is missing. Keep the folder site beside index.html.`));
        document.head.append(Object.assign(document.createElement("script"), {src, onload, onerror}));
      });
      Corpus.#loading.set(slug, script.then(() => unpack(Corpus.#received.get(slug))).then(data => new Corpus(data)));
    }
    return Corpus.#loading.get(slug);
  }

  // One row of some coded columns. NULL is undefined.
  static #row(columns, index) {
    return Object.fromEntries(Object.entries(columns).map(([name, {values, codes}]) => [name, values[codes[index] - 1]]));
  }

  // The way back from `coded_head` in shared.sql.
  static #head(code, position) {
    return code === undefined ? undefined : code % 2 ? (code - 1) / 2 : position + code / 2;
  }

  constructor(packed) {
    Object.assign(this, packed);
    this.gold = {...this.words, ...this.trees.orig};
    this.starts = [0];
    this.sentenceOf = this.sentences.length.flatMap((length, sentence) => {
      this.starts.push(this.starts.at(-1) + length);
      return Array(length).fill(sentence);
    });
    // For each system, the row of `departures` of each word that has one.
    const rows = this.first_slots.map(() => new Map()), slots = [];
    this.departs.forEach((departs, cell) => {
      if (!departs) return;
      const [word, system] = [Math.floor(cell / rows.length), cell % rows.length];
      rows[system].set(word, slots.push(this.first_slots[system][1] + word) - 1);
    });
    this.rowOf = new Map(this.first_slots.map(([system], index) => [system, rows[index]]));
    // For each row, the place of its slot in a layer. `Selections` in selections.py explains both.
    const places = new Map([...new Set(slots)].sort((one, other) => one - other).map((slot, place) => [slot, place]));
    this.slotOf = slots.map(slot => places.get(slot));
  }

  // The gold words of a sentence. With a system, each also has what that made of it, and its arc in that encoding.
  wordsOf(sentence, system, encoding = this.encodings[system]) {
    return Array.from({length: this.sentences.length[sentence]}, (_, index) => {
      const word = this.starts[sentence] + index, row = this.rowOf.get(system)?.get(word);
      const departure = row === undefined ? {} : Corpus.#row(this.departures, row);
      const arc = Corpus.#row(this.trees[encoding] ?? {}, word);
      return {
        position: index + 1,
        ...Corpus.#row(this.words, word),
        head: Corpus.#head(arc.head_code, index + 1),
        relation: arc.relation,
        ...departure,
        predicted_head: Corpus.#head(departure.head_code, index + 1),
      };
    });
  }

  // The system's own words, in a sentence where they are not gold's; otherwise none.
  ownWordsOf(sentence, system) {
    const {system: systems, sentence: sentences, shift} = this.own, words = [];
    const [name, number] = [systems.values.indexOf(system) + 1, sentences.values.indexOf(sentence + 1) + 1];
    const first = name && number ? systems.codes.findIndex((code, row) => code === name && sentences.codes[row] === number) : -1;
    for (let row = first; first >= 0 && (row === first || systems.codes[row] === 0); row++) {
      const word = Corpus.#row(this.own, row), position = shift.codes[row] ? word.shift + words.length + 1 : undefined;
      const index = this.starts[sentence] + position - 1, gold = Corpus.#row(this.gold, index);
      words.push({
        position, form: word.form ?? gold.form, differs: word.form !== undefined, relation: word.relation ?? gold.relation,
        head: Corpus.#head(word.head_code, words.length + 1) ?? Corpus.#head(gold.head_code, position) - word.shift, head_form: word.head_form,
      });
    }
    return words;
  }

  // A request has `system`, and asks for its errors where every condition `where` holds; `other` is a system to
  // set against it. With `count=losses`, errors are as the budget counts them.
  // With `kind`, it asks for its errors of that kind that belong to no word. With `encoding`
  // and no system, it asks for the words that the conversion changes. `at` (sentence or sentence:position) narrows any.
  // The answer has, for each group of such words, their number and their sentences, shortest first.
  find(request) {
    const [system, kind, encoding] = ["system", "kind", "encoding"].map(key => request.get(key));
    if (!Object.hasOwn(system === null ? this.trees : this.encodings, system ?? encoding)) {
      throw new Error(`This report has no ${system ?? encoding}.`);
    }
    const [sentence, position] = request.get("at")?.split(":").map(Number) ?? [];
    if (kind) {
      const [numbers, count] = this.extra[system]?.[kind] ?? [[], 0];
      const found = numbers.filter(number => !sentence || number === sentence).map(number => [number - 1, []]);
      return {extra: {count: sentence ? undefined : count, sentences: this.#shortestFirst(found)}};
    }
    const isAt = word => !sentence || (this.sentenceOf[word] === sentence - 1 && (!position || word === this.starts[sentence - 1] + position - 1));
    const groups = system === null ? {converted: this.#converted(encoding)} : this.#errors(request);
    return Object.fromEntries(Object.entries(groups).map(([name, words]) => [name, this.#bySentence(words.filter(isAt))]));
  }

  conditionsOf(request) {
    return request.getAll("where").map(key => {
      if (!Object.hasOwn(this.conditions, key)) throw new Error("This report holds no such examples. The address may be from an earlier run.");
      return this.conditions[key];
    });
  }

  #converted(encoding) {
    return [...this.sentenceOf.keys()].filter(word => {
      const [before, after] = ["orig", encoding].map(each => Corpus.#row(this.trees[each], word));
      return before.head_code !== after.head_code || before.relation !== after.relation;
    });
  }

  #errors(request) {
    const tests = this.conditionsOf(request).map(({layer, code}) => {
      const {by, codes} = this.layers[layer];
      const keyOf = {row: (_, row) => row, slot: (_, row) => this.slotOf[row], prediction: (word, row) => this.#prediction(word, row)}[by]
        ?? (by in this.gold ? word => this.gold[by].codes[word] : (_, row) => this.departures[by].codes[row]);
      return (word, row) => codes[keyOf(word, row)] === code;
    });
    const {is_error, error_kind} = this.departures, other = this.rowOf.get(request.get("other")) ?? new Map();
    const judge = request.get("count") === "losses" ? row => error_kind.codes[row] > 0 : row => is_error.values[is_error.codes[row] - 1];
    const verdict = row => row !== undefined && judge(row);
    const found = [...this.rowOf.get(request.get("system")) ?? []].filter(each => tests.every(test => test(...each)));
    const chosen = test => found.filter(([word, row]) => test(row, word)).map(([word]) => word);
    return {
      wrong: chosen(verdict),
      alone: chosen((row, word) => request.has("other") && verdict(row) && verdict(other.get(word)) === false),
    };
  }

  // The key of that name in examples.py.
  #prediction(word, row) {
    const predicted = this.departures.predicted_label.codes[row], label = (this.gold.relation ?? this.gold.label).codes[word];
    return predicted ? 2 * predicted + 1 : 2 * label * (this.departures.is_error.codes[row] > 0);
  }

  #bySentence(words) {
    const positions = new Map();
    for (const word of words) {
      const sentence = this.sentenceOf[word];
      if (!positions.has(sentence)) positions.set(sentence, []);
      positions.get(sentence).push(word - this.starts[sentence] + 1);
    }
    return {count: words.length, sentences: this.#shortestFirst([...positions])};
  }

  #shortestFirst(sentences) {
    return sentences.sort(([one], [other]) => this.sentences.length[one] - this.sentences.length[other]);
  }
}
