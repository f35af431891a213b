# CraftBukkit's `configurations/commands.yml`.
{command-block-overrides: [], ignore-vanilla-permissions: false, aliases: {icanhasbukkit: [version $1-]}}
