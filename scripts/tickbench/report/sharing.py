"""Cleaning what is made to be passed on."""

import functools
from collections.abc import Sequence
from dataclasses import replace

from tickbench.analysis.results import Results
from tickbench.base.privacy import Cleaner
from tickbench.kinds.section import Chart, Drawing, Picture, Point


def cleaner_for(results: Results) -> Cleaner:
    """The results may be someone else's, whose name only their paths give away."""
    plan, records = results.plan, [each.attempt.record for each in results.outcomes]
    mentions = {word for record in records if record for word in record.command}
    mentions |= {path for server in plan.servers.values() for path in server.contents}
    mentions |= set(map(str, plan.sources.files))
    kept = {*plan.servers, *(each.name for each in plan.experiments)}
    for server in plan.servers.values():
        kept |= {str(server.settings.build), *(each.version for each in server.artifacts.values())}
    configs = [params for each in plan.experiments for params in each.configs.values()]
    machines = (params.get("bots_on") for params in configs)
    hosts = {str(each.get("host")) for each in machines if isinstance(each, dict)}
    return Cleaner("\n".join(mentions), kept, hosts)


def cleaned_picture(picture: Picture, cleaner: Cleaner) -> Picture:
    clean = functools.cache(cleaner)

    def points(own: Sequence[Point]) -> list[Point]:
        return [
            Point(clean(p.panel), p.series, clean(p.x) if isinstance(p.x, str) else p.x, *p[3:])
            for p in own
        ]

    if isinstance(picture, Drawing):
        return picture
    picture = replace(picture, title=clean(picture.title))
    if not isinstance(picture, Chart):
        return picture
    marks = map(points, (picture.dots, picture.lines, picture.bars, picture.guides))
    dots, lines, bars, guides = marks
    return replace(picture, dots=dots, lines=lines, bars=bars, guides=guides)
