package net.minecraft.world.entity.ai.village.poi;

public enum PoiType { JOB, BED }
