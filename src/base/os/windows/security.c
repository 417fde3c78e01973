/* Who the user is, and what is that user's alone. */
#include "base/os/windows/win32.h"

#include <aclapi.h>

enum { ENTRY_BYTES = sizeof(ACCESS_ALLOWED_ACE) + SECURITY_MAX_SID_SIZE };

static struct {
    _Alignas(TOKEN_USER) char token[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
    _Alignas(DWORD) char list[sizeof(ACL) + ENTRY_BYTES];
    SECURITY_DESCRIPTOR descriptor;
    SECURITY_ATTRIBUTES access;
    PSID id; /* NULL if any of it failed */
} user;

static void identify_user(void) {
    HANDLE token;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token)) return;
    BOOL is_known =
        GetTokenInformation(token, TokenUser, user.token, sizeof user.token, &(DWORD){0});
    CloseHandle(token);
    PSID id = ((TOKEN_USER *)user.token)->User.Sid;
    ACL *list = (ACL *)user.list;
    user.access = (SECURITY_ATTRIBUTES){sizeof user.access, &user.descriptor, FALSE};
    if (is_known && InitializeAcl(list, sizeof user.list, ACL_REVISION) &&
        AddAccessAllowedAceEx(list, ACL_REVISION, OBJECT_INHERIT_ACE | CONTAINER_INHERIT_ACE,
                              FILE_ALL_ACCESS, id) &&
        InitializeSecurityDescriptor(&user.descriptor, SECURITY_DESCRIPTOR_REVISION) &&
        SetSecurityDescriptorDacl(&user.descriptor, TRUE, list, FALSE) &&
        SetSecurityDescriptorControl(&user.descriptor, SE_DACL_PROTECTED, SE_DACL_PROTECTED))
        user.id = id;
}

static PSID this_user(void) {
    static os_once_flag once = OS_ONCE_INIT;
    os_once(&once, identify_user);
    return user.id;
}

SECURITY_ATTRIBUTES *private_access(void) { return this_user() ? &user.access : NULL; }

unsigned long os_user_number(void) {
    PSID id = this_user();
    return id ? *GetSidSubAuthority(id, *GetSidSubAuthorityCount(id) - 1U) : 0;
}

/* The system and its administrators can do as they like anyway. */
static bool is_trusted(PSID id) {
    return EqualSid(id, user.id) || IsWellKnownSid(id, WinLocalSystemSid) ||
           IsWellKnownSid(id, WinBuiltinAdministratorsSid);
}

static bool lets_others_write(ACL *list) {
    const DWORD writing = FILE_WRITE_DATA | FILE_APPEND_DATA | FILE_DELETE_CHILD | DELETE |
                          WRITE_DAC | WRITE_OWNER | GENERIC_WRITE | GENERIC_ALL;
    void *found;
    for (DWORD i = 0; i < list->AceCount && GetAce(list, i, &found); i++) {
        ACCESS_ALLOWED_ACE *entry = found;
        if (entry->Header.AceType == ACCESS_DENIED_ACE_TYPE || !(entry->Mask & writing)) continue;
        if (entry->Header.AceType != ACCESS_ALLOWED_ACE_TYPE) return true;
        if (!is_trusted(&entry->SidStart) && !IsWellKnownSid(&entry->SidStart, WinCreatorOwnerSid))
            return true;
    }
    return false;
}

bool is_private_file(const wchar_t *path) {
    PSID owner;
    ACL *list;
    PSECURITY_DESCRIPTOR all;
    if (!this_user() ||
        GetNamedSecurityInfoW(path, SE_FILE_OBJECT,
                              OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION, &owner, NULL,
                              &list, NULL, &all) != ERROR_SUCCESS)
        return false;
    bool is_private = owner && is_trusted(owner) && list && !lets_others_write(list);
    LocalFree(all);
    return is_private;
}
