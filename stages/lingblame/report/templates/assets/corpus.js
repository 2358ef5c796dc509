// A corpus as examples.py stores it, and the search for the words that a request names.
"use strict";

// The way back from `_compressed` in site.py.
function decompressed(text) {
  const binary = atob(text), bytes = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

class Corpus {
  static #loading = new Map();
  static #received = new Map();

  static receive(slug, data) { Corpus.#received.set(slug, data); }

  static async load(slug) {
    if (!/^[a-z0-9][a-z0-9_.-]*$/.test(slug ?? "")) throw new Error("This address names no corpus.");
    if (!Corpus.#loading.has(slug)) {
      const src = `${document.body.dataset.root}site/corpora/corpus-${slug}/examples.js`;
      const script = new Promise((onload, reject) => {
        const onerror = () => reject(new Error(`${src} is missing. Keep the folder site beside index.html.`));
        document.head.append(Object.assign(document.createElement("script"), {src, onload, onerror}));
      });
      Corpus.#loading.set(slug, script.then(() => decompressed(Corpus.#received.get(slug))).then(data => new Corpus(data)));
    }
    return Corpus.#loading.get(slug);
  }

  // One row of some columns, without what is NULL.
  static #row(columns, index) {
    return Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, values[index] ?? undefined]));
  }

  // The way back from `_steps`.
  static #numbers(steps) {
    let number = 0;
    return steps.map(step => number += step);
  }

  constructor(data) {
    Object.assign(this, data);
    this.outputs = new Map(Object.entries(data.outputs));
    this.starts = [0];
    this.sentenceOf = this.sentences.length.flatMap((length, sentence) => {
      this.starts.push(this.starts.at(-1) + length);
      return Array(length).fill(sentence);
    });
    for (const output of this.outputs.values()) {
      output.words = Corpus.#numbers(output.words);
      output.rowOf = new Map(output.words.map((word, row) => [word, row]));
    }
    // The losses that get the lightest and the darkest shade. A few outliers must not bleach the rest.
    const losses = Float64Array.from([...this.outputs.values()].flatMap(({departures}) => departures.loss ?? []).filter(Number.isFinite)).sort();
    this.shades = [0.02, 0.98].map(share => losses[Math.floor(share * losses.length)]);
  }

  // The gold words of a sentence. With a system, each also has what that made of it, and its arc in that encoding.
  wordsOf(sentence, system, encoding = this.outputs.get(system).encoding) {
    const output = this.outputs.get(system);
    return Array.from({length: this.sentences.length[sentence]}, (_, index) => {
      const word = this.starts[sentence] + index;
      return {
        position: index + 1,
        ...Corpus.#row(this.words, word),
        ...Corpus.#row(this.trees[encoding] ?? {}, word),
        ...Corpus.#row(output?.departures ?? {}, output?.rowOf.get(word)),
      };
    });
  }

  // The system's own words, in a sentence where they are not gold's; otherwise none.
  ownWordsOf(sentence, system) {
    const {own} = this.outputs.get(system), words = [];
    for (let row = own.sentence?.indexOf(sentence + 1); own.sentence?.[row] === sentence + 1; row++) {
      const word = Corpus.#row(own, row);
      words.push({...word, form: word.form ?? this.words.form[this.starts[sentence] + word.position - 1], differs: word.form !== undefined});
    }
    return words;
  }

  // Whether the system's words that have no counterpart in gold are counted as errors.
  insertionsOf(system) {
    return this.example === "text" && this.terms.sides.length > 1 && Object.keys(this.outputs.get(system).extra).length > 0;
  }

  // A request has `system`, and asks for its errors where every condition `where` holds; `other` is a system to
  // set against it. With `count=losses`, errors are as the budget counts them. With a continuous loss, every judged word counts.
  // With `kind`, it asks for its errors of that kind that belong to no word. With `encoding`
  // and no system, it asks for the words that the conversion changes. `at` (sentence or sentence:position) narrows any.
  // The answer has, for each group of such words, their number, any mean loss, and their sentences, shortest first.
  find(request) {
    const [system, kind, encoding] = ["system", "kind", "encoding"].map(key => request.get(key));
    if (system === null ? !Object.hasOwn(this.trees, encoding) : !this.outputs.has(system)) {
      throw new Error(`This report has no ${system ?? encoding}.`);
    }
    const [sentence, position] = request.get("at")?.split(":").map(Number) ?? [];
    if (kind) {
      const [numbers, count] = this.outputs.get(system).extra[kind] ?? [[], 0];
      const found = numbers.filter(number => !sentence || number === sentence).map(number => [number - 1, []]);
      return {extra: {count: sentence ? undefined : count ?? undefined, sentences: this.#shortestFirst(found)}};
    }
    const isAt = word => !sentence || (this.sentenceOf[word] === sentence - 1 && (!position || word === this.starts[sentence - 1] + position - 1));
    const groups = system === null ? {converted: this.#converted(encoding)} : this.#errors(request);
    return Object.fromEntries(Object.entries(groups).map(([name, words]) => [name, this.#bySentence(words.filter(isAt), this.outputs.get(system))]));
  }

  #converted(encoding) {
    const [before, after] = [this.trees.orig, this.trees[encoding]];
    return [...this.sentenceOf.keys()].filter(word => before.head[word] !== after.head[word] || before.relation[word] !== after.relation[word]);
  }

  #errors(request) {
    const [output, other] = ["system", "other"].map(key => this.outputs.get(request.get(key)));
    const conditions = request.getAll("where").map(key => {
      const {words, exceptions = {}} = this.selections[key] ?? {};
      if (!Object.hasOwn(exceptions, request.get("system"))) throw new Error("This report holds no such examples. The address may be from an earlier run.");
      const [usual, own] = [words, exceptions[request.get("system")]].map(steps => new Set(Corpus.#numbers(steps)));
      return word => usual.has(word) !== own.has(word);
    });
    const column = this.example === "losses" ? "loss" : request.get("count") === "losses" ? "error_kind" : "is_error";
    // Null where the word is not judged.
    const lossOf = ({departures, rowOf}, word) => {
      const value = departures[column]?.[rowOf.get(word)] ?? null;
      if (column === "loss") return value;
      return value === null && column === "is_error" && rowOf.has(word) ? null : Number(Boolean(value));
    };
    const counts = word => column === "loss" ? lossOf(output, word) !== null : lossOf(output, word) > 0;
    const wrong = output.words.filter(word => conditions.every(holds => holds(word)) && counts(word));
    // What makes a gap comes first.
    return other ? {alone: wrong.filter(word => (lossOf(other, word) ?? Infinity) < lossOf(output, word)), wrong} : {wrong};
  }

  #bySentence(words, output) {
    const positions = new Map();
    for (const word of words) {
      const sentence = this.sentenceOf[word];
      if (!positions.has(sentence)) positions.set(sentence, []);
      positions.get(sentence).push(word - this.starts[sentence] + 1);
    }
    const mean = words.reduce((sum, word) => sum + output?.departures.loss?.[output.rowOf.get(word)], 0) / words.length;
    return {count: words.length, mean, sentences: this.#shortestFirst([...positions])};
  }

  #shortestFirst(sentences) {
    const size = sentence => this.hasWholeTexts ? this.words.form[sentence].length : this.sentences.length[sentence];
    // Every sentence has a continuous loss, and one of a word or two says little about it.
    const isScant = sentence => this.example === "losses" && size(sentence) < 5;
    return sentences.sort(([one], [other]) => isScant(one) - isScant(other) || size(one) - size(other));
  }
}
