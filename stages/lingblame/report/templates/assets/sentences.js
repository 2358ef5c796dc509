// One sentence with its mistakes: as a tree, as words with their labels or losses, or as running text.
"use strict";

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

const threeDigits = number => number.toLocaleString("en", {maximumSignificantDigits: 3}).replace("-", "−");

const drawSentence = (() => {
  const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
  const LONGEST_ASIDE = 14;
  const isolated = text => element("bdi", {}, text);
  const breakable = feats => feats?.replaceAll("|", " | ");
  const isLost = word => Boolean(word.is_error || word.error_kind);
  const detailsOf = ({details}, word) => Object.entries(details).flatMap(([name, title]) => word[`detail ${name}`] ? `${title}: ${word[`detail ${name}`]}` : []);
  const isUnjudged = word => word.is_error === undefined && isLost(word);

  function isRightToLeft(words) {
    const forms = words.map(word => word.form).filter(form => /\p{L}/u.test(form));
    return 2 * forms.filter(form => RIGHT_TO_LEFT.test(form)).length > forms.length;
  }

  function wordOf(word) {
    return element(word.marked ? "mark" : "span", {className: word.inserted ? "inserted" : isLost(word) ? "wrong" : word.unmatched ? "unmatched" : ""}, word.form);
  }

  function running(words, className, title) {
    const line = element("p", {className, dir: isRightToLeft(words) ? "rtl" : "ltr"}, ...words.flatMap(word => [wordOf(word), " "]), !words.length && element("i", {}, "empty"));
    return title ? element("div", {className: "titled"}, element("small", {}, title), line) : line;
  }

  function asText(corpus, sentence, words, own) {
    const source = corpus.sentences.source?.[sentence], [first, second] = corpus.terms.sides;
    // An output's words are stored only where they are not gold's. So without any, it is gold's, or empty.
    const shown = own.length || words.some(isLost) ? own : words.map(({form}) => ({form}));
    return [
      source && element("div", {className: "titled"}, element("small", {}, "Source"), element("p", {className: "source", dir: "auto"}, source)),
      running(words, "sentence", (source || second) && first),
      second && running(shown, "sentence own", second),
    ];
  }

  // A whole question or text, as this system was asked it.
  function asItem(corpus, [item], [own]) {
    const line = (title, text, className = "") => text && element("div", {className: "titled"},
      element("small", {}, title), element("p", {className: `item ${className}`, dir: "auto"}, text));
    return [
      line("Text", wordOf({...item, form: (own ?? item).form}), "sentence"),
      line("Choices", item["detail choices"]), line("Target", item["detail target"]),
      line("Answer", item.predicted_label, "own"), line("Response", item["detail response"]), line("Error", item.error_kind),
      line("Loss", item.loss !== undefined && `${threeDigits(item.loss)} ${corpus.terms.unit}`),
    ];
  }

  // A right label is shown once, and only if it is short.
  function asLabels(words) {
    const cells = words.map(word => {
      const differs = word.predicted_label !== undefined || word.marked;
      const gold = differs || word.label?.length <= LONGEST_ASIDE ? word.label : "";
      const predicted = word.predicted_label ?? (isUnjudged(word) ? "none" : word.label);
      return element("span", {className: differs ? "cell differs" : "cell"}, wordOf(word),
        element("bdi", {className: "gold"}, breakable(gold)), element("bdi", {className: "predicted"}, differs && breakable(predicted)));
    });
    const key = element("span", {className: "cell key"}, element("span", {}, "\u00a0"), element("span", {}, "gold"), element("span", {}, "predicted"));
    const titles = words.some(word => word.label !== undefined) && key;
    return [element("p", {className: "sentence labels", dir: isRightToLeft(words) ? "rtl" : "ltr"}, titles, ...cells)];
  }

  function asLosses(corpus, words) {
    const [lightest, darkest] = corpus.shades, cells = words.map(each => {
      const {form, loss, marked} = each;
      const word = element(marked ? "mark" : "span", {title: detailsOf(corpus, each).join("\n")}, form), isJudged = loss !== undefined;
      word.style.setProperty("--shade", isJudged ? Math.min(Math.max((loss - lightest) / (darkest - lightest) || 0, 0), 1) : 0);
      return element("span", {className: "cell"}, word, element("bdi", {className: "loss"}, isJudged && threeDigits(loss)));
    });
    return [element("p", {className: "sentence labels losses", dir: isRightToLeft(words) ? "rtl" : "ltr"}, ...cells)];
  }

  // Gold words and the system's own, side by side. Those that have no counterpart share columns as they come.
  function linedUp(words, own) {
    const columns = [], aligned = new Set(own.map(word => word.position));
    for (let [gold, mine] = [0, 0]; gold < words.length || mine < own.length;) {
      const [goldAlone, ownAlone] = [gold < words.length && !aligned.has(gold + 1), mine < own.length && !own[mine].position];
      const together = !goldAlone && !ownAlone;
      columns.push({gold: goldAlone || together ? words[gold++] : undefined, own: ownAlone || together ? own[mine++] : undefined});
    }
    return columns;
  }

  function labelOf({relation, head, head_form}, place) {
    if (head === place) return `${relation} (own head)`;
    if (head >= 0) return relation;
    return head_form ? `${relation} of \u2068${head_form}\u2069 in another sentence` : `${relation} (no valid head)`;
  }

  // `lower` has the words of the second analysis, each with the `position` of its gold word, if any.
  function asTrees(words, lower, key, name, stamp, isConversion) {
    const columns = linedUp(words, lower);
    const sideOf = (side, members) => {
      const columnOf = members.map(word => columns.findIndex(column => column[side] === word));
      return members.map((word, index) => {
        const gold = words[word.position - 1];
        return {
          word: index + 1, head: word.head, column: columnOf[index], headColumn: columnOf[word.head - 1],
          label: labelOf(word, index + 1), differs: !gold || isLost(gold), marked: gold?.marked,
        };
      }).filter(arc => arc.head !== undefined);
    };
    const {svg, focus} = arcs.draw({
      columns: columns.map(({gold, own}) => ({
        form: gold?.form, tag: gold?.upos, marked: gold?.marked, ownForm: own?.differs && own.form, ownTag: gold?.predicted_upos,
      })),
      above: sideOf("gold", words), below: sideOf("own", lower), rightToLeft: isRightToLeft(words), isConversion,
    });
    const scroll = element("div", {className: "scroll", tabIndex: 0}, svg);
    requestAnimationFrame(() => scroll.scrollLeft = focus - scroll.clientWidth / 2);
    const save = suffix => element("button", {onclick: () => saving.drawing(name, suffix, arcs.standalone(svg, key, stamp))}, suffix.toUpperCase());
    return [running(isConversion ? words.map(({form, marked}) => ({form, marked})) : words, "sentence"), scroll, element("p", {className: "key"}, element("span", {className: "downloads"}, save("svg"), save("pdf")), key)];
  }

  function describe(corpus, word) {
    const predicted = [word.predicted_upos, breakable(word.predicted_feats)].filter(Boolean).join(" ");
    const facts = [
      word.error_kind && word.error_kind + (word.forced_by ? `, through ${word.forced_by}` : ""),
      corpus.example === "text" && word.predicted_label && `${corpus.terms.sides.at(-1).toLowerCase()}: \u2068${word.predicted_label}\u2069`,
      ...detailsOf(corpus, word),
      [word.upos, breakable(word.feats)].filter(Boolean).join(" "),
      predicted && `the system's tags: ${predicted}`,
    ];
    return element("p", {className: "about"}, element("b", {}, isolated(word.form)), ...facts.filter(Boolean).flatMap(fact => [" · ", isolated(fact)]));
  }

  function parts(corpus, request, sentence, positions) {
    const [system, encoding] = [request.get("system"), request.get("encoding")], name = `sentence-${sentence + 1}`;
    const kind = request.get("kind"), mark = word => ({...word, marked: kind ? word.error_kind === kind : positions.includes(word.position)});
    if (system === null) {
      const [before, after] = ["orig", encoding].map(each => corpus.wordsOf(sentence, null, each));
      const words = before.map((word, index) => ({...mark(word), is_error: word.head !== after[index].head || word.relation !== after[index].relation}));
      return asTrees(words, after, `Above: orig. Below: ${encoding}. Coloured arcs differ.`, name, corpus.stamp, true);
    }
    const words = corpus.wordsOf(sentence, system).map(mark), insertions = corpus.insertionsOf(system);
    // An output's word is wrong as its gold word is. Without one, it is wrong only where insertions count.
    const own = corpus.ownWordsOf(sentence, system).map(word => {
      const {error_kind, marked} = words[word.position - 1] ?? {}, inserted = insertions && !word.position;
      return {...word, error_kind, inserted, unmatched: !word.position, marked: inserted ? Boolean(kind) : marked};
    });
    if (corpus.hasWholeTexts) return asItem(corpus, words, own);
    if (corpus.example === "losses") {
      return [...asLosses(corpus, words), ...words.filter(word => word.marked && detailsOf(corpus, word).length).map(word => describe(corpus, word))];
    }
    const facts = words.filter(word => word.marked).map(word => describe(corpus, word));
    if (corpus.example === "text") return [...asText(corpus, sentence, words, own), ...facts];
    if (corpus.example === "labels") return [...asLabels(words), own.length && running(own, "sentence own", "Output"), ...facts];
    const lower = own.length ? own : words.map(word => ({
      position: word.position,
      head: isUnjudged(word) ? undefined : word.predicted_head ?? word.head,
      relation: word.predicted_label ?? word.relation,
    }));
    const key = "Above: gold, with missed arcs in blue. Below: the system, with what differs in red.";
    return [...asTrees(words, lower, key, name, corpus.stamp), ...facts];
  }

  return function (corpus, request, sentence, positions) {
    const own = new URLSearchParams(request), id = corpus.sentences.id?.[sentence], noun = corpus.terms.sentence;
    own.set("at", sentence + 1);
    const heading = element("p", {className: "number"}, element("a", {href: `#examples?${own}`}, `${noun[0].toUpperCase()}${noun.slice(1)} ${sentence + 1}`), id && id !== String(sentence + 1) && isolated(`\u00a0(id ${id})`));
    const example = element("div", {className: "example"}, heading, ...parts(corpus, request, sentence, positions));
    Object.assign(example.dataset, {sentence: sentence + 1, positions: positions.join(" ")});
    return example;
  };
})();
