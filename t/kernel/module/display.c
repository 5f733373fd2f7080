// SPDX-License-Identifier: MIT
/* Debian builds no vkms, so the display is one bare CRTC on the real vblank core. */
#include <drm/drm_crtc.h>
#include <drm/drm_drv.h>
#include <drm/drm_vblank.h>
#include <linux/module.h>

#include "gpu.h"

static uint vblank_hz;
module_param(vblank_hz, uint, 0444);
MODULE_PARM_DESC(vblank_hz, "vblanks a second, or 0 for no display");

static struct drm_device *display;
static struct drm_crtc crtc;
static struct hrtimer vblank_timer;

static enum hrtimer_restart vblank(struct hrtimer *timer)
{
	hrtimer_forward_now(timer, NSEC_PER_SEC / vblank_hz);
	drm_crtc_handle_vblank(&crtc);
	return HRTIMER_RESTART;
}

static int enable_vblank(struct drm_crtc *crtc)
{
	return 0;
}

static const struct drm_crtc_funcs crtc_funcs = { .enable_vblank = enable_vblank,
						  .destroy = drm_crtc_cleanup };
static const struct drm_driver display_driver = { .driver_features = DRIVER_MODESET,
						  .name = "pretend_gpu",
						  .desc = "pretend_gpu" };

int display_start(struct device *device)
{
	if (!vblank_hz)
		return 0;
	display = drm_dev_alloc(&display_driver, device);
	if (IS_ERR(display) || drmm_mode_config_init(display) ||
	    drm_crtc_init_with_planes(display, &crtc, NULL, NULL, &crtc_funcs, NULL) ||
	    drm_vblank_init(display, 1) || drm_crtc_vblank_get(&crtc))
		return -ENODEV;
	hrtimer_init(&vblank_timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL);
	vblank_timer.function = vblank;
	hrtimer_start(&vblank_timer, NSEC_PER_SEC / vblank_hz, HRTIMER_MODE_REL);
	return 0;
}

long display_wait_for_vblank(void)
{
	if (!vblank_hz)
		return -ENODEV;
	drm_crtc_wait_one_vblank(&crtc);
	return drm_crtc_vblank_count(&crtc);
}
