package com.mojang.datafixers.util;

public record Pair<F, S>(F getFirst, S getSecond) {}
