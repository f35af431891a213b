package planted;

import tickbench.host.Sprint;

public final class WarmUp {
    private WarmUp() {}

    /** A heavy plugin rests meanwhile, or a sprint of 1,600 ticks would take minutes. */
    public static boolean isSprinting() {
        return StackWalker.getInstance().walk(stack -> stack.anyMatch(
                it -> it.getMethodName().equals("run") && it.getClassName().equals(Sprint.class.getName())));
    }
}
