"""Bollmann and Søgaard (2021): the outputs of four shared tasks, at their original addresses."""

from lingblame.features.language_codes import language_code
from lingblame.sources import ud_pins, udpipe_models
from lingblame.sources.udpipe_models import LINDAT
from lingblame.study.named_sources import UD_PINS
from lingblame.study.presets.preset import Entry, Preset

_PARSEME_COMMIT = "9b47f9465936803bc2a6df857086b6c3d14e909e"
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
        "seed": 1,
        "labels": {"mark_missed_mwes": True},
        "classifier": {"engine": "numba", "trees": 100, "folds": 5},
        "sources": _sources(),
        "corpora": {group: {"members": members} for group, members in groups.items()},
        "languages": {code: _language(code, treebanks) for code in codes},
        "taggers": {
            code: {"model": f"udpipe:{udpipe_models.MODELS[language_code(code)]}"}
            for code in sorted({*_SEM, *_VMWE, *_MT})
        },
    }
    return Preset(
        "Bollmann and Søgaard (2021): CoNLL 2018, CoNLL-2009, PARSEME 1.1 and WMT19.\n"
        "It needs lingblame's `udpipe` extra. The data keep their own licences.\n"
        "Addresses stand under `sources`: udpipe:greek-gdt is the source udpipe, with greek-gdt for {name}.",
        document,
    )


def _sources() -> Entry:
    conll2018 = {"url": f"{LINDAT}/1-2885/conll2018-test-runs.tgz", "mirror": "conll2018/{name}.tar.xz"}
    parseme = f"sharedtask-data-{_PARSEME_COMMIT}"
    return {
        "conll2018_gold": conll2018 | {"member": "official-submissions/00-gold-standard/{name}.conllu"},
        "conll2018": {
            **conll2018,
            "member": "official-submissions/{system}/{name}.conllu",
            "exclude": ["00-gold-standard", "01-blind-input"],
        },
        "conll2009_gold": {
            "url": f"{_CONLL2009}/eval-gold/CoNLL2009-ST-Gold-Both_tasks.zip",
            "member": "CoNLL2009-ST-evaluation-{name}.14-.PRED_APREDs.txt",
        },
        "conll2009": {
            "url": f"{_CONLL2009}/eval-data.zip",
            "member": "eval-data/{system}/CoNLL2009-ST-evaluation-{name}-*.txt",
        },
        "parseme": {
            "url": f"https://gitlab.com/parseme/sharedtask-data/-/archive/{_PARSEME_COMMIT}/"
            f"{parseme}.tar.gz?path=1.1",
            "mirror": "parseme/1.1/{name}",
            "member": f"{parseme}-1.1/1.1/{{name}}",
        },
        **{
            f"wmt19_{target}": {
                "url": f"{_WMT19}/task1_en-{target}_traindev.tar.gz",
                "sha256": sha256,
                "mirror": f"wmt19/task1_en-{target}_traindev.tar.gz",
                "member": "{name}",
            }
            for target, sha256 in _MT.items()
        },
        "ud": {"url": ud_pins.ADDRESS, "mirror": ud_pins.MIRROR_PATH, UD_PINS: True},
        "udlexicons": {
            "url": "https://pauillac.inria.fr/~sagot/UDLexicons.0.2.zip",
            "mirror": "lexicons/udlexicons/UDLex_{name}.conllul",
            "member": "UDLexicons.0.2/UDLex_{name}.conllul",
        },
        **{
            source: {
                "url": f"https://raw.githubusercontent.com/unimorph/{{name}}/{branch}/{{name}}",
                "mirror": "lexicons/unimorph/{name}",
            }
            for source, branch in {"unimorph": "master", "unimorph_main": "main"}.items()
        },
        "udpipe": {"url": udpipe_models.ADDRESS},
    }


def _udp(treebank: str) -> Entry:
    train = _pinned("r2.2", treebank, "train")
    return {
        "language": treebank.partition("_")[0],
        "gold": f"conll2018_gold:{treebank}",
        **({"train": train} if train else {}),
        "submissions": f"conll2018:{treebank}",
        # The authors' published counts for this task hold no language-specific feature.
        "feats": "universal",
    }


def _sem(code: str, name: str) -> Entry:
    return {
        "task": "sem",
        "language": code,
        "gold": f"conll2009_gold:{name}",
        "submissions": f"conll2009:{name}",
    }


def _vmwe(code: str) -> Entry:
    return {
        "task": "vmwe",
        "language": code,
        "gold": f"parseme:{code.upper()}/test.cupt",
        "submissions": f"parseme:system-results/{{system}}/{code.upper()}/test.system.cupt",
    }


def _mt(target: str, split: str, side: str) -> Entry:
    language, tags, text = ("en", "source_tags", "src") if side == "src" else (target, "tags", "mt")
    return {
        "task": "mt",
        "language": language,
        "gold": f"wmt19_{target}:{split}/{split}.{tags}",
        "systems": {"wmt19": f"wmt19_{target}:{split}/{split}.{text}"},
    }


def _language(code: str, treebanks: list[str]) -> Entry:
    """The references are the pinned train and dev files of UD 2.2, and all test sets of the language."""
    tests = [f"conll2018_gold:{name}" for name in treebanks if name.startswith(f"{code}_")]
    references = _pinned("r2.2", f"{code}_*", "train,dev") + tests
    newer = _pinned("r2.5", f"{code}_*", "train") or _pinned("r2.5", f"{code}_*", "test")
    # UD 2.5 is pinned for one treebank of each language, which cannot stand for others.
    # French-Spoken, for one, has no FEATS.
    entry = {"reference": references, "mfe": newer if len(tests) == 1 else references.copy()}
    if code in _UDLEXICONS:
        entry["udlexicons"] = [f"udlexicons:{_UDLEXICONS[code]}"]
    if code in _UNIMORPH:
        entry["unimorph"] = [f"{'unimorph_main' if code == 'ug' else 'unimorph'}:{language_code(code)}"]
    return entry


def _pinned(release: str, treebanks: str, splits: str) -> list[str]:
    name = f"{release}/{treebanks}/{splits}"
    return [f"ud:{name}"] if ud_pins.matching_pins(name) else []


PRESETS = {"bollmann2021": preset}
