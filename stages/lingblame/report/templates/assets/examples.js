// From a finding to its sentences. A request is a query string; `Corpus.find` lists its keys.
// A corpus is a script, which is loaded when it is first wanted.
"use strict";

const examples = (() => {
  const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
  const AT_ONCE = 8;
  const loading = new Map(), received = new Map();
  const count = number => number.toLocaleString("en");

  function element(tag, className, ...children) {
    const node = document.createElement(tag);
    if (className) node.className = className;
    node.append(...children);
    return node;
  }

  function requestOf(query) {
    return Object.fromEntries(new URLSearchParams(`${document.body.dataset.scope}&${query}`));
  }

  function load(path) {
    if (!loading.has(path)) {
      loading.set(path, new Promise((resolve, reject) => {
        const script = Object.assign(document.createElement("script"), {src: path, charset: "utf-8"});
        script.onload = () => resolve(received.get(path));
        script.onerror = () => reject(new Error(`${path} is missing. Keep the folder site beside index.html.`));
        document.head.append(script);
      }));
    }
    return loading.get(path);
  }

  function isRightToLeft(forms) {
    const words = forms.filter(form => /\p{L}/u.test(form));
    return 2 * words.filter(form => RIGHT_TO_LEFT.test(form)).length > words.length;
  }

  // Predicted relations have no subtypes, as those are not scored.
  function outputAgainstGold(corpus, output, words) {
    const sides = ["gold", "predicted"];
    if (!corpus.trees[output.encoding]) return {sides};
    const above = words.map(word => ({...corpus.goldArc(output.encoding, word), differs: output.wrong.has(word)}));
    const below = words.map((word, index) => {
      if (output.unlabelled.has(word)) return null;
      return {...above[index], relation: corpus.baseRelation(output.encoding, word), ...output.wrong.get(word)};
    });
    return {above, below, sides};
  }

  function beforeAndAfter(corpus, encoding, words) {
    const [above, below] = ["orig", encoding].map(each => words.map(word => (
      {...corpus.goldArc(each, word), differs: corpus.isConverted(encoding, word)}
    )));
    return {above, below, sides: ["before", "after"]};
  }

  function running(corpus, words, marked, output) {
    return element("p", "sentence", ...words.flatMap(word => {
      const state = output?.wrong.has(word) ? "wrong" : output?.unlabelled.has(word) ? "unlabelled" : "";
      return [word === marked ? element("mark", "", corpus.form(word)) : element("span", state, corpus.form(word)), " "];
    }));
  }

  function addExample(parent, corpus, {encoding}, output, word) {
    const sentence = corpus.sentenceOf[word], words = corpus.wordsOf(sentence), marked = word - words[0] + 1;
    const forms = words.map(each => corpus.form(each)), tags = words.map(each => corpus.tag(each));
    const rightToLeft = isRightToLeft(forms), feats = corpus.feats(word);
    const line = Object.assign(running(corpus, words, word, output), {dir: rightToLeft ? "rtl" : "ltr"});
    const about = element("p", "about", `Sentence ${sentence + 1}`);
    if (corpus.ids[sentence]) about.append(" (", element("bdi", "", corpus.ids[sentence]), ")");
    about.append(`, word ${marked}: `, element("bdi", "", corpus.form(word)), ` ${corpus.tag(word)} ${feats === "_" ? "" : feats}`);
    const example = element("div", "example", line, about);
    Object.assign(example.dataset, {sentence: sentence + 1, position: marked});
    parent.append(example);
    const pair = output ? outputAgainstGold(corpus, output, words) : beforeAndAfter(corpus, encoding, words);
    if (!pair.above) return;
    const drawing = drawArcs({forms, tags, ...pair, marked, rightToLeft});
    const sides = pair.sides.map(side => element("span", "", side));
    [sides[0].style.top, sides[1].style.top] = [`${drawing.wordsTop - 22}px`, `${drawing.wordsBottom + 4}px`];
    const scroll = element("div", "scroll", drawing.svg);
    example.append(element("div", "drawing", element("div", "sides", ...sides), scroll));
    scroll.scrollLeft = drawing.focus - scroll.clientWidth / 2;
  }

  function titleOf({system, encoding, slice, form, relation, predicted, at}) {
    const mistaken = predicted && (predicted === relation ? "with the wrong head" : `predicted as ${predicted}`);
    const parts = [slice, form && `“${form}”`, relation && `gold ${relation}`, mistaken, at && "a hard word"].filter(Boolean);
    return [element("bdi", "", encoding ? `Conversion ${encoding}` : system), parts.length ? ": " : "", element("bdi", "", parts.join(", "))];
  }

  function captionOf(corpus, {other, encoding, slice, predicted}, {output, among, words}) {
    const share = `${count(words.length)} of ${count(among)}`, order = "Short sentences come first.";
    if (!output) {
      return `${share} words ${slice ? "lie in a sentence that changes" : "get another head or relation"}. ${order} `
        + `Both trees are gold: orig above, ${encoding} below. Coloured arcs differ.`;
    }
    const state = other ? `wrong here and right in ${other}` : predicted ? "wrong in this way" : "wrong";
    return `${share} labelled words are ${state}. ${order} Other wrong words are underlined`
      + (output.unlabelled.size ? ", and words without a label are in italics." : ".")
      + (corpus.trees[output.encoding] ? " Coloured arcs differ." : "")
      + (output.encoding === "orig" ? "" : ` Gold is in the encoding ${output.encoding}.`);
  }

  async function search(query) {
    const request = requestOf(query), corpus = await load(request.script);
    return {request, corpus, found: corpus.find(request)};
  }

  async function open(query) {
    const [dialog, title, body] = ["examples", "examples-title", "examples-body"].map(id => document.getElementById(id));
    const {request, corpus, found, message} = await search(query).catch(fault => fault);
    title.replaceChildren(...titleOf(requestOf(query)));
    dialog.showModal();
    if (!found) return body.replaceChildren(element("p", "", message));
    const list = element("div"), more = element("button", "", "Show more");
    body.replaceChildren(element("p", "", captionOf(corpus, request, found)), list, more);
    more.onclick = () => {
      const shown = list.children.length;
      for (const word of found.words.slice(shown, shown + AT_ONCE)) addExample(list, corpus, request, found.output, word);
      more.hidden = list.children.length === found.words.length;
    };
    more.onclick();
    dialog.scrollTop = 0;
  }

  async function drawInPlace(place) {
    const {request, corpus, found} = await search(place.dataset.trees);
    if (found.words.length) addExample(place, corpus, request, found.output, found.words[0]);
  }

  document.addEventListener("click", ({target}) => {
    const button = target.closest("[data-examples]");
    if (button) open(button.dataset.examples);
    else if (target.id === "examples") target.close();
  });

  return {
    open,
    search,
    receive: packed => received.set(packed.path, new Corpus(packed)),
    drawAll: () => Promise.all([...document.querySelectorAll("[data-trees]")].map(drawInPlace)),
  };
})();
