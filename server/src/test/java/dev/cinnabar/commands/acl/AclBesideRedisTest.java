package dev.cinnabar.commands.acl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.commands.Command;
import dev.cinnabar.testing.RealRedis;
import dev.cinnabar.testing.Reply;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("peer")
class AclBesideRedisTest {
    private static final List<String> REQUESTS = List.of(
            "get K",
            "set K v",
            "set K v get",
            "del K K",
            "exists K",
            "copy K K",
            "sort K store K",
            "select 1",
            "select a",
            "config get x",
            "config set x y",
            "client id",
            "xinfo stream K",
            "publish K m",
            "command",
            "subscribe K K",
            "psubscribe K",
            "sunsubscribe K",
            "eval s 2 K K",
            "eval s 3 K K",
            "debug object K",
            "bitfield K get u1 0",
            "delex K",
            "delex K ifeq v",
            "xread streams K K 0 0",
            "auth x",
            "command count");
    private static final List<String> NAMES = List.of("a", "b", "ab", "ba", "c", "a*", "*", "");
    private static final List<String> LOG_FIELDS =
            List.of("count", "reason", "context", "object", "username", "entry-id");

    private Path file;
    private RealRedis redis;
    private TestServer server;
    private RespClient theirs;
    private RespClient ours;

    @BeforeEach
    void start(@TempDir Path directory) throws IOException {
        file = Files.createFile(directory.resolve("users.acl"));
        redis = RealRedis.start("--aclfile", file.toString());
        server = new TestServer("aclfile", file.toString());
        theirs = redis.connect();
        ours = server.connect();
    }

    @AfterEach
    void stop() {
        theirs.close();
        redis.close();
        server.close();
    }

    @Test
    void generatedRulesMeanTheSame() {
        for (int seed = 0; seed < Integer.getInteger("acl.runs", 400); seed++) {
            RandomRules random = new RandomRules(new Random(seed));
            both("ACL", "DELUSER", "u");
            both("CONFIG", "SET", "acl-pubsub-default", seed % 5 == 0 ? "allchannels" : "resetchannels");
            theirs.call("HELLO", 2 + seed % 2);
            ours.call("HELLO", 2 + seed % 2);
            for (int round = 0; round < 4; round++) {
                both(List.of("ACL", "SETUSER", "u"), random.next().stream());
                both("ACL", "GETUSER", "u");
                both("ACL", "LIST");
                for (int i = 0; i < 6; i++) {
                    both(
                            List.of("ACL", "DRYRUN", "u"),
                            Stream.of(random.pick(REQUESTS).split(" ", -1))
                                    .map(word -> word.equals("K") ? random.pick(NAMES) : word));
                }
            }
        }
    }

    @Test
    void everyCommandNeedsTheSameAccess() {
        for (String keys : List.of("%R~key:*", "%W~key:*", "resetkeys")) {
            both("ACL", "SETUSER", "u", "reset", "+@all", keys);
            for (Command command : server.server().commands().all()) {
                if (!command.name().startsWith("bf.")) {
                    Samples.of(command, ours).forEach(words -> both(List.of("ACL", "DRYRUN", "u"), words.stream()));
                }
            }
        }
    }

    @Test
    void everyNameOfRedisCanBeUsed() {
        theirs.call("COMMAND", "LIST").texts().forEach(name -> both("ACL", "SETUSER", "u", "-" + name));
        theirs.call("ACL", "CAT").texts().forEach(name -> both("ACL", "SETUSER", "u", "-@" + name));
    }

    @Test
    void eachLoadsTheOthersFile() throws IOException {
        both("ACL", "SETUSER", "u", "on", ">p", "~a\"b", "%R~\u00e9", "&c", "+@read", "-cluster", "(+set %W~w*)");
        both("ACL", "SETUSER", "", "on");
        theirs.expect("ACL SAVE -> +OK");
        byte[] written = Files.readAllBytes(file);
        ours.expect("ACL SAVE -> +OK");
        assertThat(file).hasBinaryContent(written);
        both("ACL", "LOAD");
        both("ACL", "LIST");
        Files.writeString(file, "user a bad\nuser b +no -@no x y\nuser c (+get\nfoo\nuser a\nuser d <x\nuser\n");
        both("ACL", "LOAD");
        Files.delete(file);
        both("ACL", "LOAD");
    }

    @Test
    void refusalsAreWordedAndLoggedAlike() {
        """
        ACL,CAT,x  ACL,CAT,a,b  ACL,GENPASS,0  ACL,GENPASS,x  ACL,GENPASS,1,2  ACL,LOG,x  ACL,LOG,1,2  ACL,LOG,-1
        ACL,DELUSER,x,default  ACL,DRYRUN,x,get  ACL,DRYRUN,default,get  ACL,DRYRUN,default,config,x  ACL,GETUSER,x
        ACL,SETUSER,a b  CLIENT,KILL,USER,x  AUTH,x  AUTH,x,y  hello,3,auth,x,y
        ACL,SETUSER,u,on,>p,+@all,-get,~k*,&c  AUTH,u,q  AUTH,u,p  ACL,WHOAMI  ACL,USERS  GET,k  GET,k  MGET,k,x
        PUBLISH,d,m  PSUBSCRIBE,d*  EVAL,return redis.call('get'; 'k'),0  EVAL,return redis.pcall('del'; 'x'),0
        EVAL,return {redis.acl_check_cmd('del'; 'x') or 0; redis.acl_check_cmd('del'; 'k')},0
        SORT,k,BY,k*  SORT,k,BY,none  SORT,k,GET,#  SORT_RO,k,GET,k*  SORT,k,x,GET,k*
        MULTI  DEL,x  EXEC  MULTI  ACL,SETUSER,u,-del  DEL,k  EXEC
        MULTI  ACL,SETUSER,u,resetchannels  PUBLISH,c,m  EXEC  ACL,SETUSER,u,-exec  MULTI  EXEC
        ACL,SETUSER,default,off  RESET  PING  AUTH,x  HELLO,2  AUTH,u,p  ACL,SETUSER,default,on
        """.lines().flatMap(line -> Stream.of(line.split(" {2}", -1))).forEach(request ->
                both(List.of(), Stream.of(request.split(",", -1)).map(word -> word.replace(';', ','))));
        assertThat(log(ours)).isEqualTo(log(theirs));
    }

    private static List<List<Reply>> log(RespClient client) {
        return client.call("ACL", "LOG", 100).items().stream()
                .map(entry -> LOG_FIELDS.stream().map(entry::field).toList())
                .toList();
    }

    private void both(List<String> start, Stream<String> rest) {
        both(Stream.concat(start.stream(), rest).toArray());
    }

    /** Redis quotes a password in a rule that it refuses. */
    private void both(Object... request) {
        String expected = theirs.call(request)
                .toString()
                .replaceFirst("((?:modifier|at) '(?:[^']*?[ (])??[<>#!])[^']*", "$1(redacted)");
        assertThat(ours.call(request).toString())
                .as(() -> List.of(request) + " with " + theirs.ask("ACL LIST"))
                .isEqualTo(expected);
    }
}
