// From an address to its sentences. The address is the page's fragment, so it survives a reload and Back.
"use strict";

const examples = (() => {
  const PREFIX = "#examples?", AT_ONCE = 8;
  const [dialog, title, body] = ["examples", "examples-title", "examples-body"].map(id => document.getElementById(id));
  const counted = (number, noun, plural = `${noun}s`) => `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;

  // What a group of words is called.
  function groupTitle({request, corpus, groups}, name) {
    const {count, mean} = groups[name], {terms} = corpus, other = request.get("other");
    const nouns = request.has("count") ? terms.item : terms.word;
    if (name === "converted") return `${counted(count, "word")} with another head or relation`;
    if (name === "extra") return count === undefined ? "The errors of this kind" : counted(count, "error");
    if (corpus.example === "losses") {
      const average = count ? ` (mean${corpus.hasWholeTexts ? " loss" : ""}: ${threeDigits(mean)} ${terms.unit})` : "";
      return counted(count, ...nouns) + (name === "alone" ? ` on which ${other} loses less` : "") + average;
    }
    const errors = request.get("count") === "losses" ? counted(count, "error") : counted(count, ...nouns.map(noun => `wrong ${noun}`));
    return name === "alone" ? `${errors} that ${other} has right` : errors;
  }

  async function search(address) {
    const request = new URLSearchParams(address.slice(PREFIX.length)), corpus = await Corpus.load(request.get("corpus"));
    return {request, corpus, groups: corpus.find(request)};
  }

  function show(found) {
    const {request, corpus, groups} = found;
    const filled = Object.keys(groups).filter(name => groups[name].sentences.length);
    const shown = filled.includes(request.get("group")) ? request.get("group") : filled[0] ?? Object.keys(groups)[0];
    const {sentences} = groups[shown], system = request.get("system"), encoding = corpus.outputs.get(system)?.encoding;
    const others = filled.filter(name => name !== shown).map(name => {
      const other = new URLSearchParams(request);
      other.set("group", name);
      return element("a", {href: PREFIX + other}, `Show the ${groupTitle(found, name)}`);
    });
    const caption = `${groupTitle(found, shown)}${sentences.length === groups[shown].count ? "" : `, in ${counted(sentences.length, corpus.terms.sentence)}`}. Short ones come first.`;
    const marks = corpus.example === "losses" ? "are framed, and the darker a word, the higher its loss" : "are highlighted, and all errors underlined";
    const inserted = system !== null && corpus.insertionsOf(system) ? " An inserted word has a plus." : corpus.terms.sides[1] ? " Words without a counterpart are in italics." : "";
    const help = system !== null && `${corpus.hasWholeTexts ? "" : `Those in question ${marks}. `}${corpus.terms.definition}${inserted}`
      + (encoding === "orig" ? "" : ` Gold is in the encoding ${encoding}.`);
    const condition = request.getAll("where").map(key => `(${corpus.selections[key].condition})`).join(" AND ");
    const sql = condition && element("details", {className: "glossary"}, element("summary", {}, "The condition on the view words"), element("code", {}, condition));
    const list = element("div"), more = element("button", {}, "Show more");
    more.onclick = () => {
      const next = sentences.slice(list.children.length, list.children.length + AT_ONCE);
      list.append(...next.map(each => drawSentence(corpus, request, ...each)));
      more.hidden = list.children.length === sentences.length;
    };
    body.replaceChildren(element("p", {className: "count"}, caption), element("p", {className: "groups"}, ...others), element("p", {}, help), sql, list, more);
    more.onclick();
  }

  async function follow() {
    const address = location.hash;
    if (!address.startsWith(PREFIX)) return dialog.close();
    const found = await search(address).catch(fault => fault), request = new URLSearchParams(address.slice(PREFIX.length));
    if (address !== location.hash) return;
    const subject = request.get("system") ?? `The encoding ${request.get("encoding")}`;
    title.replaceChildren(element("small", {dir: "auto"}, subject), element("bdi", {}, request.get("about") ?? "Examples"));
    if (!dialog.open) dialog.showModal();
    if (found instanceof Error) body.replaceChildren(element("p", {}, found.message));
    else show(found);
    dialog.scrollTop = 0;
  }

  async function drawInPlace(place) {
    const {request, corpus, groups} = await search(place.dataset.trees), {sentences} = groups.converted;
    const telling = sentences.find(([sentence]) => corpus.sentences.length[sentence] >= 6) ?? sentences[0];
    if (telling) place.append(drawSentence(corpus, request, ...telling));
  }

  addEventListener("hashchange", follow);
  dialog.addEventListener("click", ({target}) => target === dialog && dialog.close());
  dialog.addEventListener("close", () => {
    if (!dialog.open && location.hash.startsWith(PREFIX)) history.pushState(history.state, "", location.pathname + location.search);
  });

  return {search, start: () => Promise.all([follow(), ...[...document.querySelectorAll("[data-trees]")].map(drawInPlace)])};
})();
