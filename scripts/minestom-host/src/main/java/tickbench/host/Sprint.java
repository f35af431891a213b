package tickbench.host;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Locale;
import net.minestom.server.ServerProcess;
import tickbench.host.text.Phrase;

/** Runs ticks with no wait between them, as vanilla's tick sprint does. Used only on the tick scheduler thread. */
public final class Sprint {
    private int ticksLeft;
    private int ticksRun;
    private long nanoseconds;

    public void begin(int ticks) {
        ticksLeft = ticks;
        ticksRun = 0;
        nanoseconds = 0;
    }

    /** False if there was none to stop. */
    public boolean stop() {
        boolean wasUnderWay = ticksLeft > 0;
        ticksLeft = Math.min(ticksLeft, 1);
        return wasUnderWay;
    }

    /** The process as Minestom's own tick loop should see it, so that the loop stays Minestom's. */
    ServerProcess within(ServerProcess process, Runnable betweenTicks) {
        ServerProcess.Ticker ticker = start -> {
            process.ticker().tick(start);
            if (ticksLeft > 0) run(process.ticker());
            betweenTicks.run();
        };
        InvocationHandler handler = (_, method, arguments) ->
                method.getName().equals("ticker") ? ticker : method.invoke(process, arguments);
        Class<?>[] types = {ServerProcess.class};
        return (ServerProcess) Proxy.newProxyInstance(Sprint.class.getClassLoader(), types, handler);
    }

    private void run(ServerProcess.Ticker ticker) {
        while (ticksLeft > 0) {
            long start = System.nanoTime();
            ticker.tick(start);
            nanoseconds += System.nanoTime() - start;
            ticksRun++;
            ticksLeft--;
        }
        double milliseconds = nanoseconds / 1e6 / ticksRun;
        String perTick = String.format(Locale.ROOT, "%.2f", milliseconds);
        Log.info(Phrase.SPRINT_COMPLETED.with((int) (1000 / milliseconds), perTick).toString());
    }
}
