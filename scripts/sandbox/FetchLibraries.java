import java.io.File;
import java.util.Arrays;
import java.util.List;
import org.apache.maven.repository.internal.MavenRepositorySystemUtils;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.connector.basic.BasicRepositoryConnectorFactory;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.repository.LocalRepository;
import org.eclipse.aether.repository.RemoteRepository;
import org.eclipse.aether.repository.RepositoryPolicy;
import org.eclipse.aether.resolution.DependencyRequest;
import org.eclipse.aether.resolution.DependencyResolutionException;
import org.eclipse.aether.spi.connector.RepositoryConnectorFactory;
import org.eclipse.aether.spi.connector.transport.TransporterFactory;
import org.eclipse.aether.transport.http.HttpTransporterFactory;

/**
 * Fetches one plugin's libraries, and runs none of them: FetchLibraries FOLDER COORDINATES...
 *
 * <p>It runs on Maven's own jars. Bukkit uses the same resolver, which later finds each file that
 * came from the repository named "central" without asking the network.
 */
@SuppressWarnings("deprecation")
public final class FetchLibraries {
    public static void main(String[] arguments) {
        var services = MavenRepositorySystemUtils.newServiceLocator()
                .addService(TransporterFactory.class, HttpTransporterFactory.class)
                .addService(RepositoryConnectorFactory.class, BasicRepositoryConnectorFactory.class);
        var resolver = services.getService(RepositorySystem.class);
        var settings = MavenRepositorySystemUtils.newSession()
                .setChecksumPolicy(RepositoryPolicy.CHECKSUM_POLICY_FAIL)
                .setSystemProperties(System.getProperties());
        var folder = new LocalRepository(new File(arguments[0]));
        settings.setLocalRepositoryManager(resolver.newLocalRepositoryManager(settings, folder));

        String usual = org.apache.maven.repository.RepositorySystem.DEFAULT_REMOTE_REPO_URL;
        String address = System.getenv().getOrDefault("PAPER_DEFAULT_CENTRAL_REPOSITORY", usual);
        var request = new CollectRequest()
                .setRepositories(List.of(new RemoteRepository.Builder("central", "default", address).build()));
        try {
            Arrays.stream(arguments, 1, arguments.length)
                    .forEach(each -> request.addDependency(new Dependency(new DefaultArtifact(each), null)));
            resolver.resolveDependencies(settings, new DependencyRequest(request, null));
        } catch (DependencyResolutionException | IllegalArgumentException problem) {
            System.out.println(problem.getMessage());
            System.exit(1);
        }
    }
}
