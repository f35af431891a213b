"""Made-up recordings, and the command that reads them."""

import json

from typer.testing import CliRunner

from tickbench.cli import make_app
from tickbench.profiling.recording import Recording, Stack


def recording_of(*counted, thread="Server thread"):
    """Each argument is a list of frames and its count."""
    names = list(dict.fromkeys(frame for frames, _ in counted for frame in frames))
    stacks = [Stack(thread, tuple(map(names.index, frames)), count) for frames, count in counted]
    return Recording(names=names, stacks=stacks)


def v8_profile(*counted, start=100.0):
    """A sample every millisecond, in the order given. A frame is `url function`, or a name."""
    nodes, samples = {(): {"id": 1, "callFrame": {"functionName": "(root)"}, "children": []}}, []
    for frames, count in counted:
        for depth, frame in enumerate(frames):
            path = tuple(frames[: depth + 1])
            url, _, function = frame.partition(" ") if "/" in frame else ("", "", frame)
            if path not in nodes:
                call = {"functionName": function, "url": url, "lineNumber": 6}
                nodes[path] = {"id": len(nodes) + 1, "callFrame": call, "children": []}
                nodes[path[:-1]]["children"].append(len(nodes))
        samples += [nodes[tuple(frames)]["id"]] * count
    times = {"startTime": start * 1e6, "timeDeltas": [1000] * len(samples)}
    return json.dumps({"nodes": list(nodes.values()), "samples": samples, **times})


def printed(file, server_type, *options):
    arguments = ["profile", file, "--type", server_type, *options]
    result = CliRunner().invoke(make_app(), list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def figures(file, server_type, *options):
    return json.loads(printed(file, server_type, "--json", *options))
