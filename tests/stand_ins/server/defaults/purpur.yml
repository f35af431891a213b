# Only a few of the many keys of `PurpurConfig.java` and `PurpurWorldConfig.java`, from 1.21.5.
verbose: false
config-version: 43
settings: {use-alternate-keepalive: false, server-mod-name: Purpur, startup-commands: [], lagging-threshold: 19.0,
  tps-catchup: true, username-valid-characters: '^[a-zA-Z0-9_.]*$',
  network: {upnp-port-forwarding: false, max-joins-per-second: false, kick-for-out-of-order-chat: true}}
world-settings:
  default:
    settings: {entity: {shared-random: true}}
    blocks: {observer: {disable-clock: false}, piston: {block-push-limit: 12}}
    mobs: {cow: {ridable: false, breeding-delay-ticks: 6000}}
