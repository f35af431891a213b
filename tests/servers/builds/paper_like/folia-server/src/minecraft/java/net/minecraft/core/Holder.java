package net.minecraft.core;

public record Holder<T>(T value) {}
