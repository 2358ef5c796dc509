// A corpus as examples.py packs it, and the search for the words that a request names.
"use strict";

class Corpus {
  constructor(packed) {
    Object.assign(this, packed);
    this.starts = [0];
    this.sentenceOf = this.lengths.flatMap((length, sentence) => {
      this.starts.push(this.starts.at(-1) + length);
      return Array(length).fill(sentence);
    });
  }

  static fromGaps(gaps) {
    let sum = 0;
    return gaps.map(gap => sum += gap);
  }

  // Words are numbered through the corpus, from 0.
  wordsOf(sentence) {
    return Array.from({length: this.lengths[sentence]}, (_, index) => this.starts[sentence] + index);
  }

  form(word) { return this.forms[this.types[word]]; }
  tag(word) { return this.analyses[this.analysisOf[this.types[word]]][0]; }
  feats(word) { return this.analyses[this.analysisOf[this.types[word]]][1]; }

  goldArc(encoding, word) {
    const tree = this.trees[encoding];
    return tree && {head: tree.heads[word], relation: this.relations[tree.relations[word]]};
  }

  baseRelation(encoding, word) { return this.goldArc(encoding, word).relation.split(":")[0]; }

  isConverted(encoding, word) {
    const [before, after] = ["orig", encoding].map(each => this.goldArc(each, word));
    return before.head !== after.head || before.relation !== after.relation;
  }

  // `wrong` maps each wrong word to its predicted arc.
  output(system) {
    const {encoding, wrong, heads, relations, unlabelled} = this.outputs.find(each => each.system === system);
    const arc = index => ({head: heads[index], relation: this.relations[relations[index]]});
    return {
      encoding,
      wrong: new Map(Corpus.fromGaps(wrong).map((word, index) => [word, arc(index)])),
      unlabelled: new Set(Corpus.fromGaps(unlabelled)),
    };
  }

  #hasFeature(feature) {
    if (feature.startsWith("REL=")) return word => this.baseRelation("orig", word) === feature.slice(4);
    const types = new Set(Corpus.fromGaps(this.features[feature] ?? []));
    return word => types.has(this.types[word]);
  }

  // A request narrows the words by any of: slice, form (lower-cased), relation (gold), at (sentence:position).
  // With `system`, it asks for that output's errors among them, perhaps only those with the relation
  // `predicted`, or those that the system `other` has right. With `encoding`, it asks for the words whose
  // sentence the conversion changes; without a slice, for the changed words themselves.
  find({system, other, encoding, slice, form, relation, predicted, at}) {
    const [output, rival] = encoding ? [] : [system, other].map(name => name === undefined ? null : this.output(name));
    const tests = slice?.split(" & ").map(feature => this.#hasFeature(feature)) ?? [];
    if (form) tests.push(word => this.form(word).toLowerCase() === form);
    if (relation) tests.push(word => this.baseRelation(output.encoding, word) === relation);
    if (at) {
      const [sentence, position] = at.split(":").map(Number);
      tests.push(word => word === this.starts[sentence - 1] + position - 1);
    }
    for (const each of [output, rival]) if (each) tests.push(word => !each.unlabelled.has(word));
    const candidates = [...this.types.keys()].filter(word => tests.every(test => test(word)));
    let isFound = word => this.isConverted(encoding, word);
    if (output) {
      isFound = word => output.wrong.has(word) && !rival?.wrong.has(word)
        && (!predicted || output.wrong.get(word).relation === predicted);
    } else if (slice) {
      const changed = new Set([...this.types.keys()].filter(isFound).map(word => this.sentenceOf[word]));
      isFound = word => changed.has(this.sentenceOf[word]);
    }
    return {output, among: candidates.length, words: this.#readableFirst(candidates.filter(isFound))};
  }

  // Each sentence comes once before any comes again, and those of about eight words come first.
  #readableFirst(words) {
    const seen = new Map();
    const keyed = words.map(word => {
      const sentence = this.sentenceOf[word], turn = seen.get(sentence) ?? 0;
      seen.set(sentence, turn + 1);
      return {word, turn, distance: Math.abs(this.lengths[sentence] - 8)};
    });
    return keyed.sort((one, other) => one.turn - other.turn || one.distance - other.distance).map(({word}) => word);
  }
}
