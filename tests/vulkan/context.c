#include "context.h"

#include "base/os/os.h"

vulkan_context vk;

static const char *const extensions[] = {VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME,
                                         VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME};

static void create_instance(void) {
    void *loader = os_library_open("libvulkan.so.1");
    if (!loader) skip_because("there is no Vulkan loader: %s", os_library_error());
    PFN_vkGetInstanceProcAddr find;
    void *symbol = os_library_symbol(loader, "vkGetInstanceProcAddr");
    assert_non_null(symbol);
    memcpy(&find, &symbol, sizeof find);

    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo wanted = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                   .pApplicationInfo = &application};
    PFN_vkCreateInstance create = (PFN_vkCreateInstance)find(NULL, "vkCreateInstance");
    VkInstance instance;
    VkResult result = create(&wanted, NULL, &instance);
    if (result != VK_SUCCESS)
        skip_because("Vulkan has no working driver: vkCreateInstance gives %d", result);
    vk.instance = instance;
#define FIND(name) vk.name = (PFN_vk##name)find(instance, "vk" #name);
    VULKAN_FUNCTIONS(FIND)
}

static bool has_extension(VkPhysicalDevice physical, const char *name) {
    static VkExtensionProperties listed[1024];
    uint32_t count = COUNT_OF(listed);
    VK(EnumerateDeviceExtensionProperties, physical, NULL, &count, listed);
    for (uint32_t i = 0; i < count; i++)
        if (!strcmp(listed[i].extensionName, name)) return true;
    return false;
}

/* NVIDIA's two drivers agree on the UUID. AMD's do not, so there the PCI address tells. */
static bool is_same_gpu(VkPhysicalDevice physical, const aw_device_info *ours) {
    VkPhysicalDevicePCIBusInfoPropertiesEXT bus = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT};
    VkPhysicalDeviceIDProperties identity = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES,
        .pNext = has_extension(physical, VK_EXT_PCI_BUS_INFO_EXTENSION_NAME) ? &bus : NULL};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &identity};
    vk.GetPhysicalDeviceProperties2(physical, &all);
    if (all.properties.apiVersion < VK_API_VERSION_1_2) return false;

    char text[64] = "GPU";
    if (ours->backend == AW_BACKEND_HIP) {
        snprintf(text, sizeof text, "%04x:%02x:%02x.%x", bus.pciDomain, bus.pciBus, bus.pciDevice,
                 bus.pciFunction);
        return !strcmp(text, ours->pci_address);
    }
    for (int i = 0; i < (int)VK_UUID_SIZE; i++) {
        bool starts_group = i == 0 || i == 4 || i == 6 || i == 8 || i == 10;
        snprintf(text + strlen(text), 4, "%s%02x", starts_group ? "-" : "", identity.deviceUUID[i]);
    }
    return !strcmp(text, ours->uuid);
}

static const aw_device_info *find_common_gpu(void) {
    VkPhysicalDevice theirs[64];
    uint32_t count = COUNT_OF(theirs);
    VkResult result = vk.EnumeratePhysicalDevices(vk.instance, &count, theirs);
    if (result < 0) skip_because("Vulkan cannot list its devices: error %d", result);
    for (size_t i = 0; aw_device_at(i); i++)
        for (uint32_t j = 0; j < count; j++)
            if (is_same_gpu(theirs[j], aw_device_at(i))) {
                vk.physical = theirs[j];
                return aw_device_at(i);
            }
    skip_because("none of Vulkan's %u devices is a GPU of anywarp's with Vulkan 1.2", count);
}

static uint32_t find_compute_family(void) {
    VkQueueFamilyProperties families[32];
    uint32_t count = COUNT_OF(families);
    vk.GetPhysicalDeviceQueueFamilyProperties(vk.physical, &count, families);
    for (uint32_t i = 0; i < count; i++)
        if (families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) return i;
    skip_because("the GPU has no compute queue in Vulkan");
}

const aw_device_info *vulkan_open(void) {
    create_instance();
    const aw_device_info *ours = find_common_gpu();
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (!has_extension(vk.physical, extensions[i]))
            skip_because("Vulkan's driver for %s lacks %s", ours->name, extensions[i]);
    vk.family = find_compute_family();

    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = vk.family,
                                     .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkPhysicalDeviceVulkan12Features features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .timelineSemaphore = VK_TRUE};
    VkDeviceCreateInfo wanted = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                 .pNext = &features,
                                 .queueCreateInfoCount = 1,
                                 .pQueueCreateInfos = &queue,
                                 .enabledExtensionCount = COUNT_OF(extensions),
                                 .ppEnabledExtensionNames = extensions};
    VK(CreateDevice, vk.physical, &wanted, NULL, &vk.device);
    vk.GetDeviceQueue(vk.device, vk.family, 0, &vk.queue);
    return ours;
}

void vulkan_close(void) {
    if (vk.device) vk.DestroyDevice(vk.device, NULL);
    if (vk.instance) vk.DestroyInstance(vk.instance, NULL);
    vk = (vulkan_context){0};
}
