"""Astro: a page with TypeScript as its front matter."""

from dataclasses import replace
from functools import partial

from rf.symbols.embedded import PageWithFrontMatter
from rf.symbols.languages import html, typescript

_INSIDE = html.INSIDE | {"script": typescript.LANGUAGE}
LANGUAGE = replace(html.LANGUAGE, name="astro", extractor=partial(PageWithFrontMatter, _INSIDE))
