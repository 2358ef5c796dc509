// From an address to its sentences. The address is the page's fragment, so it survives a reload and Back.
"use strict";

const examples = (() => {
  const PREFIX = "#examples?", AT_ONCE = 8;
  const [dialog, title, body] = ["examples", "examples-title", "examples-body"].map(id => document.getElementById(id));
  const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
  const errors = (count, request) => counted(count, request.has("count") ? "error" : "wrong word");
  const GROUPS = {
    wrong: errors,
    alone: (count, request) => `${errors(count, request)} that ${request.get("other")} has right`,
    extra: count => count === undefined ? "Errors that belong to no gold word" : `${counted(count, "error")} of no gold word`,
    converted: count => `${counted(count, "word")} with another head or relation`,
  };

  async function search(address) {
    const request = new URLSearchParams(address.slice(PREFIX.length)), corpus = await Corpus.load(request.get("corpus"));
    return {request, corpus, groups: corpus.find(request)};
  }

  function show({request, corpus, groups}) {
    const filled = Object.keys(groups).filter(name => groups[name].sentences.length);
    const shown = filled.includes(request.get("group")) ? request.get("group") : filled[0] ?? Object.keys(groups)[0];
    const {count, sentences} = groups[shown], system = request.get("system"), encoding = corpus.encodings[system];
    const others = filled.filter(name => name !== shown).map(name => {
      const other = new URLSearchParams(request);
      other.set("group", name);
      return element("a", {href: PREFIX + other}, `Show the ${GROUPS[name](groups[name].count, request)}`);
    });
    const caption = `${GROUPS[shown](count, request)}, in ${counted(sentences.length, "sentence")}. The shortest come first.`;
    const help = system !== null && `The words in question are highlighted, and all errors underlined. A word is wrong if ${corpus.wrong_means}.`
      + (encoding === "orig" ? "" : ` Gold is in the encoding ${encoding}.`);
    const condition = corpus.conditionsOf(request).map(({text}) => `(${text})`).join(" AND ");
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
