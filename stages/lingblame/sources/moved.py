"""Addresses that have moved. A params.yaml that names an old one still finds its file."""

import re

LINDAT = "https://lindat.mff.cuni.cz/repository/server/api/core/bitstreams/handle/11234"

_MOVES = {
    # LINDAT, whose handles start with 11234, answers its older addresses with a web page.
    r"/xmlui/bitstream/handle/(11234/[^?#]*).*": r"/server/api/core/bitstreams/handle/\1",
    r"/unimorph/uig/master/": "/unimorph/uig/main/",
    r"/UniversalDependencies/UD_Czech-PDT/": "/UniversalDependencies/UD_Czech-PDTC/",
    r"/UniversalDependencies/UD_French-Spoken/": "/UniversalDependencies/UD_French-Rhapsodie/",
    r"/UniversalDependencies/UD_Old_French-SRCMF/": "/UniversalDependencies/UD_Old_French-PROFITEROLE/",
}


def current_address(url: str) -> str:
    for old, new in _MOVES.items():
        url = re.sub(old, new, url)
    return url
