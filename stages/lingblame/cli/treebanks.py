"""Commands on one treebank."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from lingblame.cli.terminal import Json
from lingblame.support.errors import LingblameError

Output = Annotated[Path, Option("--output", "-o", help="The CoNLL-U file to write.")]
Seed = Annotated[int, Option(help="Fixes every random draw.")]


def convert(
    source: Annotated[Path, Argument(metavar="IN", help="A CoNLL-U file.")],
    output: Output,
    encoding: Annotated[str, Option(help="Any of cop, prep and coord, joined by commas.")],
    back: Annotated[bool, Option("--back", help="Convert from the encoding to UD.")] = False,
    ud: Annotated[
        int | None, Option(min=1, max=2, help="The version of UD, where the file does not show it.")
    ] = None,
) -> None:
    """Re-encode UD trees with function words as heads, or convert them back."""
    from lingblame.formats.conllu import read_conllu, write_conllu
    from lingblame.formats.trees import require_heads
    from lingblame.papers.rehbein2017.schemes import encodings
    from lingblame.papers.rehbein2017.schemes.encodings import settle_version
    from lingblame.papers.rehbein2017.schemes.names import parse_encoding

    encoding = parse_encoding(encoding)
    _require_other_file(output, source)
    corpus = read_conllu(source)
    require_heads(corpus)
    version = settle_version(corpus, ud, "give --ud 1 or --ud 2")
    write_conllu(output, (encodings.convert_back if back else encodings.convert)(corpus, encoding, version))


def measure(
    file: Annotated[Path, Argument(help="A CoNLL-U file.")],
    as_json: Json = False,
    punctuation: Annotated[str, Option(help="The relation of punctuation.")] = "punct",
    mfe_sample: Annotated[int, Option(min=1, max=10_000, help="Words in each sample behind MFE.")] = 20,
    seed: Seed = 1,
) -> None:
    """Print a treebank's dependency length, arc direction entropy and morphological feature entropy."""
    from lingblame.cli.terminal import print_figures
    from lingblame.features.language import mfe
    from lingblame.formats.text import read_text
    from lingblame.formats.treebanks import read_treebank
    from lingblame.papers.rehbein2017.schemes.measures import summary
    from lingblame.support.files import derive_seed

    corpus = read_treebank(read_text(file))
    figures = {
        "sentences": corpus.sentence_count,
        "words": len(corpus),
        **summary(corpus, derive_seed(seed, "ade"), punctuation),
        "mfe": mfe(corpus, derive_seed(seed, "mfe"), mfe_sample),
        "mfe_sample": mfe_sample,
    }
    print_figures(figures, as_json=as_json, decimals=3)


def parse(
    parser: Annotated[
        Literal["transition", "graph", "head-selection", "udpipe"], Option(help="The parser to train.")
    ],
    train: Annotated[Path, Option(help="The training treebank.")],
    source: Annotated[Path, Option("--input", help="The tagged CoNLL-U file to parse.")],
    output: Output,
    dev: Annotated[
        Path | None, Option(help="The dev set. Without it, every tenth training sentence serves.")
    ] = None,
    seed: Seed = 1,
) -> None:
    """Train a parser and parse a file with it."""
    from pydantic import TypeAdapter

    from lingblame.formats.conllu import read_conllu, write_conllu
    from lingblame.formats.text import read_text
    from lingblame.formats.treebanks import Splits, read_treebank
    from lingblame.papers.rehbein2017.parsers.settings import ParserSettings
    from lingblame.papers.rehbein2017.parsers.training import train_parser
    from lingblame.support.files import derive_seed
    from lingblame.support.workers import progress_bar

    _require_other_file(output, source, train, dev)
    settings: ParserSettings = TypeAdapter(ParserSettings).validate_python({"kind": parser})
    development = read_treebank(read_text(dev)) if dev else None
    parts = (
        Splits(read_treebank(read_text(train)), development, read_conllu(source)).for_training(None).parts()
    )
    if (parts["test"].upos == "_").all() and not (parts["train"].upos == "_").all():
        raise LingblameError(f"{source}: has no UPOS tags, which the parser learns to rely on; tag it first")
    with progress_bar(f"Training {parser}") as advance:
        trained = train_parser(settings, parts["train"], parts["dev"], derive_seed(seed, "parse", 1), advance)
    write_conllu(output, trained.parse(parts["test"]))


def pairs(
    treebanks: Annotated[list[Path], Argument(metavar="TREEBANK", help="A CoNLL-U file, or all its parts.")],
    output: Annotated[Path, Option("--output", "-o", help="The JSON lines to write.")],
) -> None:
    """Make minimal pairs of subject-verb agreement from a UD treebank, in BLiMP's format."""
    import json

    from lingblame.analysis.agreement_pairs import MIN_CLAUSES, REQUIRED, agreement_pairs, requires_agreement
    from lingblame.core.corpus import concatenate
    from lingblame.formats.text import read_text, write_text
    from lingblame.formats.treebanks import read_treebank
    from lingblame.support.wording import counted

    _require_other_file(output, *treebanks)
    words = concatenate([read_treebank(read_text(each)) for each in treebanks])
    made = agreement_pairs(words)
    for kind, (agreeing, clauses) in made.agreement.items():
        if clauses >= MIN_CLAUSES:
            verdict = "required" if requires_agreement(agreeing, clauses) else "not required"
            print(f"Subjects {' '.join(filter(None, kind))}: {agreeing:,} of {clauses:,} agree, {verdict}")
    if not made.pairs:
        raise LingblameError(
            f"{words.name}: gives no pair. That needs {MIN_CLAUSES} clauses with one kind of nsubj, of which "
            f"{REQUIRED:.0%} agree with the verb in Number, and verbs that occur in both numbers"
        )
    write_text(output, "".join(json.dumps(pair, ensure_ascii=False) + "\n" for pair in made.pairs))
    print(f"{output}: {counted(len(made.pairs), 'pair')}")


def _require_other_file(output: Path, *inputs: Path | None) -> None:
    if output.is_dir():
        raise LingblameError(f"{output}: is a folder; name the file to write")
    if output.exists() and any(path and path.exists() and output.samefile(path) for path in inputs):
        raise LingblameError(f"{output}: is an input too, and would be overwritten; choose another name")
