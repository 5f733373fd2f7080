/* SPDX-License-Identifier: MIT */
/* What /dev/pretend_gpu takes. A job is named by its row in the truth, from 1; 0 is none. */
#ifndef PRETEND_GPU_UAPI_H
#define PRETEND_GPU_UAPI_H

#include <linux/ioctl.h>
#include <linux/types.h>

struct pretend_submit {
	__u32 ring, duration_us, after, job;
};

#define PRETEND_SUBMIT _IOWR('k', 1, struct pretend_submit)
#define PRETEND_WAIT _IO('k', 2)   /* the argument is the job */
#define PRETEND_VBLANK _IO('k', 3) /* sleeps until the next vblank, and returns its number */

#endif
