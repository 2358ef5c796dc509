"""Bollmann and Søgaard (2021): the outputs of four shared tasks, at their original addresses."""

from lingblame.study.languages import language_code
from lingblame.study.presets.pins import treebank_files
from lingblame.study.presets.preset import Entry, Preset, is_mirrored

_LINDAT = "https://lindat.mff.cuni.cz/repository/xmlui/bitstream/handle/11234"
_PARSEME = (
    "https://gitlab.com/parseme/sharedtask-data/-/archive/master/sharedtask-data-master.tar.gz?path=1.1"
)
_CONLL2009 = "http://ufal.mff.cuni.cz/conll2009-st"
_WMT19 = "https://deep-spin.github.io/docs/data/wmt2019_qe"

# CoNLL 2018's 82 test sets, in groups of like size.
_UDP = {
    "udp_a-e": """
        af_afribooms ar_padt bg_btb br_keb bxr_bdt ca_ancora cs_cac cs_fictree cs_pdt cs_pud cu_proiel
        da_ddt de_gsd el_gdt en_ewt en_gum en_lines en_pud es_ancora et_edt eu_bdt
    """,
    "udp_f-h": """
        fa_seraji fi_ftb fi_pud fi_tdt fo_oft fr_gsd fr_sequoia fr_spoken fro_srcmf ga_idt gl_ctg gl_treegal
        got_proiel grc_perseus grc_proiel he_htb hi_hdtb hr_set hsb_ufal hu_szeged hy_armtdp
    """,
    "udp_i-p": """
        id_gsd it_isdt it_postwita ja_gsd ja_modern kk_ktb kmr_mg ko_gsd ko_kaist la_ittb la_perseus
        la_proiel lv_lvtb nl_alpino nl_lassysmall no_bokmaal no_nynorsk no_nynorsklia pcm_nsc pl_lfg pl_sz
        pt_bosque
    """,
    "udp_r-z": """
        ro_rrt ru_syntagrus ru_taiga sk_snk sl_ssj sl_sst sme_giella sr_set sv_lines sv_pud sv_talbanken
        th_pud tr_imst ug_udt uk_iu ur_udtb vi_vtb zh_gsd
    """,
}
_SEM = {
    "ca": "Catalan",
    "cs": "Czech",
    "de": "German",
    "en": "English",
    "es": "Spanish",
    "ja": "Japanese",
    "zh": "Chinese",
}
_VMWE = ("el", "en", "es", "eu", "fa", "he", "hu", "pl", "pt")
_MT = {
    "de": "43965d6413be1d2806125fbb377236513594449e12554e434d6875da14fd9833",
    "ru": "0479fb84650337b0a54486e9ed23fbc3ec46040e776b1a9b2388ef14354fd7c4",
}
_MODELS = {
    "ca": "catalan-ancora",
    "cs": "czech-pdt",
    "de": "german-gsd",
    "el": "greek-gdt",
    "en": "english-ewt",
    "es": "spanish-ancora",
    "eu": "basque-bdt",
    "fa": "persian-seraji",
    "he": "hebrew-htb",
    "hu": "hungarian-szeged",
    "ja": "japanese-gsd",
    "pl": "polish-pdb",
    "pt": "portuguese-gsd",
    "ru": "russian-syntagrus",
    "zh": "chinese-gsd",
}
_UDLEXICONS = {
    "el": "Greek-Apertium",
    "en": "English-Apertium",
    "fa": "Persian-PerLex",
    "ga": "Irish-INMDB",
    "tr": "Turkish-ApertiumMA",
}
_UNIMORPH = ("br", "da", "fa", "fo", "ga", "he", "hi", "kk", "sme", "ug", "uk")


def preset() -> Preset:
    treebanks = [name for names in _UDP.values() for name in names.split()]
    codes = sorted({name.partition("_")[0] for name in treebanks})
    languages = {code: _language(code, treebanks) for code in codes}
    groups = {
        **{group: {name: _udp(name) for name in names.split()} for group, names in _UDP.items()},
        "sem": {f"sem_{code}": _sem(code, name) for code, name in _SEM.items()},
        "vmwe": {f"vmwe_{code}": _vmwe(code) for code in _VMWE},
        "mt": {
            f"mt_en-{target}_{split}_{side}": _mt(target, split, side)
            for target in _MT
            for split in ("dev", "train")
            for side in ("src", "trg")
        },
    }
    document = {
        "format": 1,
        "seed": 1,
        "labels": {"mark_missed_mwes": True},
        "classifier": {"engine": "numba", "trees": 100, "folds": 5},
        "corpora": {group: {"members": members} for group, members in groups.items()},
        "languages": languages,
        "taggers": {
            code: {"model": {"url": f"{_LINDAT}/1-2998/{model}-ud-2.4-190531.udpipe"}}
            for code, model in _MODELS.items()
        },
    }
    found = " ".join(code for code, entry in languages.items() if "udlexicons" in entry) or "no language"
    return Preset(
        "Bollmann and Søgaard (2021): CoNLL 2018, CoNLL-2009, PARSEME 1.1 and WMT19.\n"
        "It needs lingblame's `udpipe` extra. The data keep their own licences.",
        document,
        [f"UDLexicons has no pinned address and comes only from a mirror, here for {found}"],
    )


def _conll2018(treebank: str, folder: str) -> Entry:
    return {
        "url": f"{_LINDAT}/1-2885/conll2018-test-runs.tgz",
        "member": f"official-submissions/{folder}/{treebank}.conllu",
        "mirror": f"conll2018/{treebank}.tar.xz",
    }


def _udp(treebank: str) -> Entry:
    return {
        "language": treebank.partition("_")[0],
        "gold": _conll2018(treebank, "00-gold-standard"),
        "submissions": _conll2018(treebank, "{system}") | {"exclude": ["00-gold-standard", "01-blind-input"]},
        # The authors' published counts for this task hold no language-specific feature.
        "feats": "universal",
    }


def _sem(code: str, name: str) -> Entry:
    return {
        "task": "sem",
        "language": code,
        "gold": {
            "url": f"{_CONLL2009}/eval-gold/CoNLL2009-ST-Gold-Both_tasks.zip",
            "member": f"CoNLL2009-ST-evaluation-{name}.14-.PRED_APREDs.txt",
        },
        "submissions": {
            "url": f"{_CONLL2009}/eval-data.zip",
            "member": f"eval-data/{{system}}/CoNLL2009-ST-evaluation-{name}-*.txt",
        },
    }


def _vmwe(code: str) -> Entry:
    def file(path: str) -> Entry:
        return {
            "url": _PARSEME,
            "member": f"sharedtask-data-master-1.1/1.1/{path}",
            "mirror": f"parseme/1.1/{path}",
        }

    return {
        "task": "vmwe",
        "language": code,
        "gold": file(f"{code.upper()}/test.cupt"),
        "submissions": file(f"system-results/{{system}}/{code.upper()}/test.system.cupt"),
    }


def _mt(target: str, split: str, side: str) -> Entry:
    archive = f"task1_en-{target}_traindev.tar.gz"
    source = {"url": f"{_WMT19}/{archive}", "sha256": _MT[target], "mirror": f"wmt19/{archive}"}
    language, tags, text = ("en", "source_tags", "src") if side == "src" else (target, "tags", "mt")
    return {
        "task": "mt",
        "language": language,
        "gold": source | {"member": f"{split}/{split}.{tags}"},
        "systems": {"wmt19": source | {"member": f"{split}/{split}.{text}"}},
    }


def _language(code: str, treebanks: list[str]) -> Entry:
    """The references are the pinned train and dev files of UD 2.2, and all test sets of the language."""
    tests = [_conll2018(name, "00-gold-standard") for name in treebanks if name.startswith(f"{code}_")]
    references = treebank_files("r2.2", f"{code}_*", "train", "dev") + tests
    newer = treebank_files("r2.5", f"{code}_*", "train") or treebank_files("r2.5", f"{code}_*", "test")
    # UD 2.5 is pinned for one treebank of each language, which cannot stand for others.
    # French-Spoken, for one, has no FEATS.
    entry = {"reference": references, "mfe": newer if len(tests) == 1 else references.copy()}
    if code in _UDLEXICONS:
        lexicon = {"mirror": f"lexicons/udlexicons/UDLex_{_UDLEXICONS[code]}.conllul"}
        entry |= {"udlexicons": [lexicon]} if is_mirrored(lexicon) else {}
    if code in _UNIMORPH:
        iso = language_code(code)
        address = f"https://raw.githubusercontent.com/unimorph/{iso}/master/{iso}"
        entry["unimorph"] = [{"url": address, "mirror": f"lexicons/unimorph/{iso}"}]
    return entry
