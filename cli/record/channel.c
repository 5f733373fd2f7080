#include "cli/record/channel.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/span.h"
#include "base/system.h"

/* The name of an abstract socket follows a NUL. */
#define NAME_OFFSET (offsetof(struct sockaddr_un, sun_path) + 1)

enum {
	OUTPUT,
	STREAM,
	MESSAGES,
	DESCRIPTOR_COUNT
};

union control {
	struct cmsghdr header;
	char bytes[CMSG_SPACE(DESCRIPTOR_COUNT * sizeof(int))];
};

static struct ucred credentials_of(int channel)
{
	struct ucred peer;
	socklen_t size = sizeof(peer);

	return getsockopt(channel, SOL_SOCKET, SO_PEERCRED, &peer, &size)
		       ? (struct ucred){ .pid = -1, .uid = (uid_t)-1 }
		       : peer;
}

uid_t channel_peer(int channel)
{
	return credentials_of(channel).uid;
}

/* Given no name, the kernel chooses a free one, of five hexadecimal digits. */
int channel_listen(struct channel_name *name)
{
	int listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	socklen_t size = sizeof(address);

	if (listener < 0)
		return -1;
	if (bind(listener, (struct sockaddr *)&address, sizeof(address.sun_family)) ||
	    listen(listener, SOMAXCONN) ||
	    getsockname(listener, (struct sockaddr *)&address, &size)) {
		close(listener);
		return -1;
	}
	span_copy_to(name->text, sizeof(name->text), span_of(address.sun_path + 1));
	return listener;
}

int channel_accept(int listener)
{
	int channel;

	/* cppcheck-suppress nullPointer ; accept4() may be given no address */
	while ((channel = accept4(listener, NULL, NULL, SOCK_CLOEXEC)) >= 0 &&
	       channel_peer(channel) && channel_peer(channel) != geteuid())
		close(channel);
	return channel;
}

/* A service that a user has started has that user's environment, so it must not serve root. */
static bool has_started_us(struct ucred peer)
{
	uid_t user = geteuid();
	gid_t group;

	system_sudo_user(&user, &group);
	return peer.uid == user || (!peer.uid && peer.pid == getppid());
}

int channel_connect(const char *name)
{
	int channel = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
	struct sockaddr_un address = { .sun_family = AF_UNIX };

	if (channel < 0)
		return -1;
	span_copy_to(address.sun_path + 1, sizeof(address.sun_path) - 1, span_of(name));
	if (!connect(channel, (struct sockaddr *)&address,
		     (socklen_t)(NAME_OFFSET + strlen(address.sun_path + 1))) &&
	    has_started_us(credentials_of(channel)))
		return channel;
	close(channel);
	return -1;
}

void channel_send_request(int channel, const struct record_request *request, struct sinks sinks)
{
	int descriptors[] = { [OUTPUT] = sinks.file,
			      [STREAM] = request->streams ? sinks.pipe : sinks.file,
			      [MESSAGES] = STDERR_FILENO };
	union control control = { .bytes = { 0 } };
	struct msghdr message = { .msg_iov = &(struct iovec){ (void *)request, sizeof(*request) },
				  .msg_iovlen = 1,
				  .msg_control = &control,
				  .msg_controllen = sizeof(control) };

	control.header = (struct cmsghdr){ .cmsg_len = CMSG_LEN(sizeof(descriptors)),
					   .cmsg_level = SOL_SOCKET,
					   .cmsg_type = SCM_RIGHTS };
	memcpy(control.bytes + CMSG_LEN(0), descriptors, sizeof(descriptors));
	if (sendmsg(channel, &message, MSG_NOSIGNAL) < 0)
		shutdown(channel, SHUT_RDWR);
}

/* The recorder opens it again as root, to whom a device may allow more than it did the sender. */
static bool is_writable_file(int fd)
{
	struct stat status;

	return (fcntl(fd, F_GETFL) & O_ACCMODE) == O_RDWR && !fstat(fd, &status) &&
	       S_ISREG(status.st_mode);
}

static bool is_pipe(int fd)
{
	struct stat status;

	return !fstat(fd, &status) && S_ISFIFO(status.st_mode);
}

bool channel_receive_request(int channel, struct record_request *request, struct sinks *sinks)
{
	int descriptors[DESCRIPTOR_COUNT];
	union control control = { .bytes = { 0 } };
	struct msghdr message = { .msg_iov = &(struct iovec){ request, sizeof(*request) },
				  .msg_iovlen = 1,
				  .msg_control = &control,
				  .msg_controllen = sizeof(control) };

	if (recvmsg(channel, &message, 0) != sizeof(*request) ||
	    control.header.cmsg_type != SCM_RIGHTS ||
	    control.header.cmsg_len != CMSG_LEN(sizeof(descriptors)))
		return false;
	memcpy(descriptors, control.bytes + CMSG_LEN(0), sizeof(descriptors));
	dup2(descriptors[MESSAGES], STDERR_FILENO);
	close(descriptors[MESSAGES]);
	request->frame_event[sizeof(request->frame_event) - 1] = '\0';
	request->tracefs[sizeof(request->tracefs) - 1] = '\0';
	fcntl(descriptors[STREAM], F_SETFD, FD_CLOEXEC);
	*sinks = (struct sinks){ descriptors[OUTPUT], request->streams ? descriptors[STREAM] : -1 };
	return is_writable_file(sinks->file) && (!request->streams || is_pipe(sinks->pipe));
}

void channel_send_reply(int channel, const struct error *error)
{
	struct error reply = *error;

	reply.code = NULL;
	send(channel, &reply, sizeof(reply), MSG_NOSIGNAL);
}

bool channel_receive_reply(int channel, struct error *error)
{
	struct error reply;

	if (recv(channel, &reply, sizeof(reply), 0) != sizeof(reply))
		return error_trouble(
			error,
			"the recording service was killed, or has crashed\nhint: record again, which also removes what it has left in the kernel");
	if (reply.status == STATUS_NO_ANSWER)
		return error_no_answer(error, "no_requests", "%s", reply.message);
	return !reply.status || error_trouble(error, "%s", reply.message);
}

void channel_wait_for_close(int channel)
{
	char byte;

	while (recv(channel, &byte, 1, 0) > 0)
		;
}
