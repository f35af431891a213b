package tickbench.host.commands;

/** A command that has been parsed to its end and can now run. */
@FunctionalInterface
interface Action {
    void run(Source source);
}
