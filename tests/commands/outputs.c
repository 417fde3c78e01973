/* Where every command's files go. Descriptors are reached through links of the test's own, since a
 * mistake would destroy the link. */
#include "command.h"

#include "base/os/os.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#define BURN "burn 0.2 --device cpu --tests matrix --formats fp32"

/* Each takes the output's name next. What it writes has `mark` once. */
static const struct {
    const char *words, *mark;
} commands[] = {
    {"solve A.mtx --device cpu -o", "%%MatrixMarket matrix array"},
    {"report record.json --junit", "<testsuites"},
    {"compile k.cu --kernel k --target cpu -o k.awb --depfile", "k.awb:"},
    {BURN " --report", "anywarp-burn-record"},
};

static const char *folder;

static const char *in(const char *name) { return text_of("%s/%s", folder, name); }

static void prepare(void) {
    folder = temporary_folder();
    write_file(in("A.mtx"), "%%MatrixMarket matrix array real symmetric\n1 1\n2\n");
    write_file(in("k.cu"), "__global__ void k() {}\n");
    write_file(in("record.json"), contents_of(SOURCE_DIR "/tests/report/fixture/version_1.json"));
    assert_int_equal(symlink("/proc/self/fd/1", in("stdout")), 0);
}

/* Runs a script in the folder, where $0 is anywarp. */
static process shell(const char *script) {
    return process_run(
        AW_NAMES("sh", "-c", text_of("cd \"$1\" || exit; %s", script), ANYWARP_PATH, folder), NULL);
}

/* The record's verdict is the exit status of `report`, so only a complaint shows a failure. */
#define SUCCEEDS(...) assert_string_equal(shell(text_of(__VA_ARGS__)).err, "")

static void is_refused(const char *script, const char *words) {
    process run = shell(script);
    EXITS(run, 2);
    CONTAINS(run.err, words);
}

static struct stat status_of(const char *name) {
    struct stat status;
    assert_int_equal(lstat(in(name), &status), 0);
    return status;
}

static void holds_once(const char *name, const char *mark) {
    const char *text = contents_of(in(name));
    CONTAINS(text, mark);
    assert_null(strstr(strstr(text, mark) + 1, mark));
}

TEST(outputs_are_added_to_a_log_behind_a_descriptor) {
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        prepare();
        SUCCEEDS("{ echo earlier; \"$0\" %s stdout; echo later; } >log", commands[i].words);
        const char *log = contents_of(in("log"));
        assert_memory_equal(log, "earlier\n", 8);
        assert_string_equal(log + strlen(log) - 6, "later\n");
        holds_once("log", commands[i].mark);
        assert_true(S_ISLNK(status_of("stdout").st_mode));
    }
}

TEST(outputs_are_added_to_the_log_of_another_process) {
    prepare();
    write_file(in("log"), "earlier\n");
    int log = open(in("log"), O_WRONLY | O_CLOEXEC);
    assert_int_equal(symlink(text_of("/proc/%d/fd/%d", getpid(), log), in("theirs")), 0);
    SUCCEEDS("\"$0\" %s theirs", commands[0].words);
    close(log);
    CONTAINS(contents_of(in("log")), "earlier\n%%MatrixMarket");
}

TEST(outputs_go_once_through_a_named_pipe) {
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        prepare();
        assert_int_equal(mkfifo(in("pipe"), 0600), 0);
        SUCCEEDS("timeout 300 cat pipe >got & \"$0\" %s pipe; wait", commands[i].words);
        holds_once("got", commands[i].mark);
        assert_true(S_ISFIFO(status_of("pipe").st_mode));
    }
}

TEST(outputs_make_the_target_of_a_chain_of_links) {
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        prepare();
        SUCCEEDS("mkdir sub; ln -s sub/second first; ln -s target sub/second; \"$0\" %s first",
                 commands[i].words);
        holds_once("sub/target", commands[i].mark);
        assert_true(S_ISLNK(status_of("first").st_mode));
        assert_true(S_ISLNK(status_of("sub/second").st_mode));
    }
}

TEST(outputs_keep_the_mode_and_owner_and_are_replaced_whole) {
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        prepare();
        write_file(in("out"), "old");
        if (geteuid() == 0) assert_int_equal(chown(in("out"), 1234, 5678), 0);
        assert_int_equal(chmod(in("out"), 0660), 0);
        struct stat before = status_of("out");
        FILE *reader = fopen(in("out"), "re");
        SUCCEEDS("umask 022; \"$0\" %s out", commands[i].words);
        holds_once("out", commands[i].mark);
        struct stat after = status_of("out");
        assert_int_equal(after.st_mode, before.st_mode);
        assert_int_equal(after.st_uid, before.st_uid);
        assert_int_equal(after.st_gid, before.st_gid);
        assert_string_equal(fgets((char[8]){0}, 8, reader), "old");
        fclose(reader);
    }
}

TEST(outputs_keep_an_access_control_list) {
    static const char name[] = "system.posix_acl_access";
    const struct {
        struct posix_acl_xattr_header header;
        struct posix_acl_xattr_entry entries[5];
    } list = {{POSIX_ACL_XATTR_VERSION},
              {{ACL_USER_OBJ, 6, UINT32_MAX},
               {ACL_USER, 6, 1234},
               {ACL_GROUP_OBJ, 0, UINT32_MAX},
               {ACL_MASK, 6, UINT32_MAX},
               {ACL_OTHER, 0, UINT32_MAX}}};
    prepare();
    write_file(in("out"), "old");
    if (setxattr(in("out"), name, &list, sizeof list, 0) != 0)
        skip_because("this file system has no access control lists");
    assert_int_equal(os_file_replace(in("out"), "new", 3, false), 0);
    char kept[sizeof list];
    assert_int_equal(getxattr(in("out"), name, kept, sizeof kept), sizeof list);
    assert_memory_equal(kept, &list, sizeof list);
}

TEST(outputs_reach_every_hard_link) {
    prepare();
    write_file(in("out"), "old");
    assert_int_equal(link(in("out"), in("other")), 0);
    for (const char *const *text = AW_NAMES("a longer text", "short", ""); *text; text++) {
        assert_int_equal(os_file_replace(in("out"), *text, strlen(*text), false), 0);
        assert_string_equal(contents_of(in("other")), *text);
    }
}

TEST(outputs_that_do_not_fit_leave_the_old_contents) {
    for (int is_linked = 0; is_linked < 2; is_linked++) {
        prepare();
        write_file(in("out"), "old");
        if (is_linked) assert_int_equal(link(in("out"), in("other")), 0);
        const char *script =
            "trap '' XFSZ; ulimit -f 1; \"$0\" report record.json --html out 2>&1 | cat";
        CONTAINS(shell(script).out, "cannot write \"out\": File too large");
        assert_string_equal(contents_of(in("out")), "old");
        assert_null(strstr(shell("ls").out, "partial"));
    }
}

TEST(outputs_may_have_the_longest_name) {
    prepare();
    const char *path = in(text_of("%0255d", 0));
    assert_int_equal(os_file_check_writable(path), 0);
    assert_int_equal(os_file_replace(path, "new", 3, false), 0);
    assert_string_equal(contents_of(path), "new");
}

TEST(outputs_that_lead_nowhere_are_refused) {
    prepare();
    is_refused("ln -s loop loop; \"$0\" solve A.mtx -o loop", os_error_text(ELOOP));
    is_refused("ln -s absent/x far; \"$0\" solve A.mtx -o far", "No such file");
    is_refused("ln -s /proc/self/fd/9 nine; \"$0\" solve A.mtx -o nine 9>&-", "cannot write");
    is_refused("\"$0\" solve A.mtx -o nine 9<k.cu", "Bad file descriptor");
    assert_true(S_ISLNK(status_of("nine").st_mode));
    holds_once("k.cu", "__global__");
}

TEST(outputs_never_replace_an_input) {
    static const char *const inputs[] = {"A.mtx", "record.json", "k.cu"};
    static const char *const ways[][2] = {
        {"ln -s $input out", "out"}, {"ln $input out", "out"}, {":", "stdout >>$input"}};
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        for (size_t j = 0; j < COUNT_OF(ways); j++) {
            prepare();
            const char *before = contents_of(in(inputs[i]));
            is_refused(text_of("input=%s; %s; \"$0\" %s %s", inputs[i], ways[j][0],
                               commands[i].words, ways[j][1]),
                       i == 1 ? "would overwrite a record" : "is an input");
            assert_string_equal(contents_of(in(inputs[i])), before);
        }
    is_refused("\"$0\" solve - -o A.mtx <A.mtx", "is an input");
    is_refused("\"$0\" solve A.mtx -o - >>A.mtx", "standard output is an input");
}

TEST(outputs_never_replace_each_other) {
    prepare();
    SUCCEEDS("ln -s new link; ln -s . here");
    for (const char *const *name = AW_NAMES("./new", "link", "here/new"); *name; name++)
        for (const char *const *words =
                 AW_NAMES("report record.json --html new --junit", BURN " --report new --junit",
                          "compile k.cu --kernel k --target cpu -o new --depfile");
             *words; words++)
            is_refused(text_of("\"$0\" %s %s", *words, *name), "given for two outputs");
    assert_int_not_equal(access(in("new"), F_OK), 0);

    write_file(in("log"), "earlier\n");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        is_refused(text_of("\"$0\" %s log >>log", commands[i].words), "standard output goes there");
    assert_string_equal(contents_of(in("log")), "earlier\n");
}
