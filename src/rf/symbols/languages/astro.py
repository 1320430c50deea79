"""Astro: a page with TypeScript as its front matter."""

from dataclasses import replace

from rf.symbols.embedded import PageWithFrontMatter
from rf.symbols.languages import html

LANGUAGE = replace(html.LANGUAGE, name="astro", extractor=PageWithFrontMatter, extensions="astro")
