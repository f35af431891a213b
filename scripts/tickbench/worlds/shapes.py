"""The shape of terrain: each block is ground, fluid or air."""

from enum import IntEnum


class Shape(IntEnum):
    AIR = 0
    """Air, and what stands in it without being terrain: plants, trees and thin things."""
    FLUID = 1
    GROUND = 2
    """Every block that is not listed here."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# What grows only under water stands in for the water.
_FLUID = _words("water lava bubble_column kelp kelp_plant seagrass tall_seagrass sea_pickle")
_FLUID_ENDINGS = ("_coral", "_coral_block", "_coral_fan", "_coral_wall_fan")
_AIR = _words("""
    air cave_air void_air light structure_void fire soul_fire snow cobweb torch lantern ladder rail
    chain iron_chain redstone_wire tripwire tripwire_hook lever pointed_dripstone sculk_vein
    amethyst_cluster frogspawn

    grass short_grass tall_grass short_dry_grass tall_dry_grass fern large_fern bush lily_pad
    leaf_litter pink_petals wildflowers dandelion golden_dandelion poppy blue_orchid allium
    azure_bluet oxeye_daisy cornflower wither_rose lily_of_the_valley sunflower lilac peony
    torchflower pitcher_plant open_eyeblossom closed_eyeblossom spore_blossom azalea
    flowering_azalea big_dripleaf small_dripleaf glow_lichen pale_hanging_moss hanging_roots vine
    cactus cactus_flower sugar_cane bamboo pumpkin melon wheat carrots potatoes beetroots cocoa
    chorus_plant chorus_flower nether_wart nether_sprouts crimson_roots warped_roots

    mangrove_roots mangrove_propagule bee_nest creaking_heart resin_clump shroomlight
""")
# Families that have a member for each wood or colour. These hold for the trees of mods too.
_AIR_ENDINGS = tuple(
    _words("""
    _log _wood _leaves _sapling _stem _hyphae _wart_block _fungus _mushroom _mushroom_block _bush
    _shrub _tulip _crop _vines _vines_plant _amethyst_bud _carpet _torch _lantern _rail _sign
    _banner _button _pressure_plate
    """)
)
_SOLID_DESPITE_THEIR_ENDING = _words("sea_lantern jack_o_lantern")


def name_of(state: str) -> str:
    return state.partition("[")[0]


def shape_of(state: str) -> Shape:
    name = name_of(state).removeprefix("minecraft:")
    if name in _FLUID or name.endswith(_FLUID_ENDINGS):
        return Shape.FLUID
    if name in _AIR or (name.endswith(_AIR_ENDINGS) and name not in _SOLID_DESPITE_THEIR_ENDING):
        return Shape.FLUID if "waterlogged=true" in state else Shape.AIR
    return Shape.GROUND
