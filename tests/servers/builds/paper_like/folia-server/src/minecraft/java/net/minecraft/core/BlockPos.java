package net.minecraft.core;

public record BlockPos(int getX, int getY, int getZ) {}
