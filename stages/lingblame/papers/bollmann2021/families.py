"""Language families, by ISO 639-3 code. Related languages are no independent evidence.

Indo-European is split into its branches, as it holds most treebanks.
"""

_MEMBERS = {
    "Albanian": "aln als sqi",
    "Armenian": "hye hyw xcl",
    "Baltic": "lav lit ltg lvs",
    "Celtic": "bre cor cym gla gle glv sga",
    "Germanic": "afr ang bar dan deu eng fao fry got gsw isl ltz nds nld nno nob non nor sco swe yid",
    "Greek": "cpg ell grc",
    "Indo-Aryan": "asm ben bho guj hin mag mai mar nep ori pan san sin snd urd xnr",
    "Iranian": "ckb fas kmr kur oss pes pus sdh tgk",
    "Latin and Romance": "arg ast cat fra frm fro glg ita lat lij nap oci por roh ron scn spa srd",
    "Slavic": "bel bos bul ces chu dsb hbs hrv hsb mkd orv pol qpm rus slk slv srp ukr",
    "Afro-Asiatic": "aii ajp akk amh apc ara arb ary arz bej cop egy hau hbo heb mlt orm som tir",
    "Austroasiatic": "khm vie",
    "Austronesian": "ceb fil ind jav mlg mri msa sun tgl zsm",
    "Dravidian": "kan mal tam tel",
    "Japonic": "jpn",
    "Kartvelian": "kat xmf",
    "Mongolic": "bua bxr khk mon",
    "Niger-Congo": "aka ewe ibo kin lin lug nya sna swa swh tsn wol xho yor zul",
    "Sino-Tibetan": "bod cmn lzh mya wuu yue zho",
    "Tai-Kadai": "lao tha",
    "Tupian": "aqz arr eme grn gub gun mpu myu tpn urb yrl",
    "Turkic": "aze azj bak chv kaz kir ota otk sah tat tuk tur uig uzb uzn",
    "Uralic": "est fin hun koi kpv krl mdf mhr myv olo sme sms udm vep",
}
_FAMILY = {code: family for family, codes in _MEMBERS.items() for code in codes.split()}


def family_of(code: str, name: str) -> str:
    """A language that is not listed, such as an isolate or a creole, is a family of its own."""
    return _FAMILY.get(code, name)
