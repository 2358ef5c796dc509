"""The published UDPipe 1 models of UD 2.4 (Straka and Straková 2019; CC BY-NC-SA)."""

from lingblame.sources.source import Source

LINDAT = "https://lindat.mff.cuni.cz/repository/server/api/core/bitstreams/handle/11234"
ADDRESS = f"{LINDAT}/1-2998/{{name}}-ud-2.4-190531.udpipe"
# By ISO 639-3 code, the model of one large treebank of the language.
MODELS = {
    "afr": "afrikaans-afribooms",
    "ara": "arabic-padt",
    "bel": "belarusian-hse",
    "bul": "bulgarian-btb",
    "cat": "catalan-ancora",
    "ces": "czech-pdt",
    "dan": "danish-ddt",
    "deu": "german-gsd",
    "ell": "greek-gdt",
    "eng": "english-ewt",
    "est": "estonian-edt",
    "eus": "basque-bdt",
    "fas": "persian-seraji",
    "fin": "finnish-tdt",
    "fra": "french-gsd",
    "gle": "irish-idt",
    "heb": "hebrew-htb",
    "hin": "hindi-hdtb",
    "hrv": "croatian-set",
    "hun": "hungarian-szeged",
    "hye": "armenian-armtdp",
    "ind": "indonesian-gsd",
    "ita": "italian-isdt",
    "jpn": "japanese-gsd",
    "kor": "korean-kaist",
    "lav": "latvian-lvtb",
    "mar": "marathi-ufal",
    "nld": "dutch-alpino",
    "nno": "norwegian-nynorsk",
    "nob": "norwegian-bokmaal",
    "nor": "norwegian-bokmaal",
    "pol": "polish-pdb",
    "por": "portuguese-gsd",
    "ron": "romanian-rrt",
    "rus": "russian-syntagrus",
    "slk": "slovak-snk",
    "slv": "slovenian-ssj",
    "spa": "spanish-ancora",
    "srp": "serbian-set",
    "swe": "swedish-talbanken",
    "tam": "tamil-ttb",
    "tel": "telugu-mtg",
    "tur": "turkish-imst",
    "uig": "uyghur-udt",
    "ukr": "ukrainian-iu",
    "urd": "urdu-udtb",
    "vie": "vietnamese-vtb",
    "wol": "wolof-wtb",
    "zho": "chinese-gsd",
}


def udpipe_model(language: str) -> Source | None:
    """The model for an ISO 639-3 code, if one is listed. A mirror holds it under its file name."""
    return Source(url=ADDRESS.format(name=MODELS[language])) if language in MODELS else None
