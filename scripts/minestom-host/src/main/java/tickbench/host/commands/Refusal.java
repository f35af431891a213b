package tickbench.host.commands;

import tickbench.host.text.Message;

/** A command that cannot be parsed or carried out. */
final class Refusal extends RuntimeException {
    final transient Message reply;
    /** The input around a syntax error; null for any other refusal. */
    final String context;

    Refusal(Message reply) {
        this(reply, null);
    }

    Refusal(Message reply, String context) {
        super(null, null, false, false);
        this.reply = reply;
        this.context = context;
    }
}
