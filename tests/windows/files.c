#include "windows/tests.h"

#include "base/buffer.h"
#include "base/os/file_id.h"

static void note_name(void *list, const char *name) { buffer_print(list, "%s;", name); }

static const char *names_in(const char *folder) {
    buffer list = {0};
    assert_int_equal(os_directory_list(folder, note_name, &list), 0);
    const char *names = text_of("%s", buffer_text(&list));
    buffer_free(&list);
    return names;
}

TEST(file_names_are_utf8_and_may_be_long) {
    const char *root = temporary_folder();
    const char *folder = text_of("%s/" FOREIGN "/%0200d/%0200d", root, 1, 2);
    const char *path = text_of("%s\\" FOREIGN, folder), *bytes = "a\r\nb\n\x1a c";
    assert_int_equal(os_directory_create(folder), 0);
    assert_int_equal(os_file_replace(path, bytes, strlen(bytes), false), 0);
    assert_string_equal(contents_of(path), bytes);
    assert_string_equal(names_in(folder), FOREIGN ";");
    assert_true(GetFileAttributesW(to_utf16(text_of("%s/" FOREIGN, root))) ==
                FILE_ATTRIBUTE_DIRECTORY);
    os_directory_remove(text_of("%s/" FOREIGN, root));
    assert_string_equal(names_in(root), "");
}

TEST(file_is_replaced_whole_or_not_at_all) {
    const char *folder = temporary_folder(), *path = text_of("%s/record", folder);
    write_file(path, "the first");
    assert_int_equal(os_file_check_writable(path), 0);
    assert_int_equal(os_file_replace(path, "second", 6, false), 0);
    assert_string_equal(contents_of(path), "second");

    HANDLE held = CreateFileW(to_utf16(path), GENERIC_READ, 0, NULL, OPEN_EXISTING, 0, NULL);
    assert_int_not_equal(os_file_replace(path, "third", 5, false), 0);
    CloseHandle(held);
    assert_string_equal(contents_of(path), "second");
    assert_string_equal(names_in(folder), "record;");
}

TEST(file_is_replaced_under_all_its_names_and_keeps_its_access) {
    const char *folder = temporary_folder(), *path = text_of("%s/record", folder),
               *other = text_of("%s/other", folder);
    assert_true(os_is_same_destination(path, text_of("%s/./RECORD", folder)));
    assert_false(os_is_same_destination(path, other));
    assert_int_equal(os_file_replace(path, "first", 5, true), 0);
    assert_int_equal(os_file_replace(path, "the second", 10, false), 0);
    os_file_status status;
    assert_int_equal(os_file_stat(path, &status), 0);
    assert_true(status.is_private);

    assert_true(CreateHardLinkW(to_utf16(other), to_utf16(path), NULL));
    assert_true(os_is_same_destination(path, other));
    assert_int_equal(os_file_replace(path, "third", 5, false), 0);
    assert_string_equal(contents_of(other), "third");
}

TEST(file_errors_name_the_cause) {
    const char *folder = temporary_folder();
    char *bytes;
    size_t size;
    assert_int_equal(os_file_read(folder, 99, &bytes, &size), EISDIR);
    assert_int_equal(os_file_check_writable(folder), EISDIR);
    assert_int_equal(os_file_check_writable(text_of("%s/absent/file", folder)), ENOENT);
    write_file(text_of("%s/file", folder), "12345");
    assert_int_equal(os_file_read(text_of("%s/file", folder), 4, &bytes, &size), EFBIG);
    assert_int_equal(os_file_replace("NUL", "x", 1, false), 0);
    CONTAINS(os_error_text(error_from(ERROR_SHARING_VIOLATION)), " (error 32)");
}

TEST(file_cache_is_the_users_own) {
    const char *local = temporary_folder();
    char cache[OS_PATH_MAX];
    assert_int_equal(os_environment_set("LOCALAPPDATA", text_of("%s/" FOREIGN, local)), 0);
    assert_true(os_cache_directory(cache));
    assert_string_equal(cache, text_of("%s/" FOREIGN "/anywarp", local));
    assert_int_equal(os_directory_create(cache), 0);
    os_file_status status;
    assert_int_equal(os_file_stat(cache, &status), 0);
    assert_true(status.is_directory && status.is_private);

    SECURITY_DESCRIPTOR open_to_all;
    InitializeSecurityDescriptor(&open_to_all, SECURITY_DESCRIPTOR_REVISION);
    SetSecurityDescriptorDacl(&open_to_all, TRUE, NULL, FALSE);
    assert_true(SetFileSecurityW(to_utf16(cache), DACL_SECURITY_INFORMATION, &open_to_all));
    assert_int_equal(os_file_stat(cache, &status), 0);
    assert_false(status.is_private);
}
