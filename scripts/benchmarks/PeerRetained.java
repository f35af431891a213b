import java.io.File;
import org.netbeans.lib.profiler.heap.*;

/** Prints what NetBeans' reader finds retained by its largest objects: PeerRetained FILE COUNT. */
public class PeerRetained {
    public static void main(String[] arguments) throws Exception {
        Heap heap = HeapFactory.createHeap(new File(arguments[0]));
        for (Object each : heap.getBiggestObjectsByRetainedSize(Integer.parseInt(arguments[1]))) {
            Instance object = (Instance) each;
            System.out.println(object.getInstanceId() + " " + object.getRetainedSize() + " " + object.getJavaClass().getName());
        }
    }
}
