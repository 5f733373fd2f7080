// What emit/timeline/html.c writes, and the part of vis-timeline that the page uses.

type Kind =
	| "queue" | "ready" | "execute" | "ctxsave" | "wait" | "seen" | "other"
	| "frame" | "running" | "runnable" | "sleeping" | "link" | "blocked" | "holder"
	| "freq" | "busy" | "vblank" | "mark" | "span" | "loss";

type Accuracy = "measured" | "inferred" | "upper-bound";

type Certainty = "exact" | "at-most" | "at-least" | "estimate";

/** By the key of each figure that is not exact. */
type Certainties = Partial<Record<string, Certainty>>;

/** Nanoseconds from the start of the window. */
interface TimeRange {
	from: number;
	to: number;
}

/** What the reader has selected. The id is its row, or for a gap its place among the answers. */
interface Choice {
	kind: "request" | "frame" | "mark" | "gap";
	id: number;
}

interface Task {
	comm: string | null;
	client: string | null;
	tid: number | null;
	pid: number | null;
}

interface RequestName {
	engine: string | null;
	ctx: number | null;
	seqno: number | null;
}

interface PathThread {
	comm: string | null;
	tid: number | null;
}

/** A link of a late frame's critical path. Its offset is from the frame's start. */
interface StoredLink extends RequestName {
	offset_ns: number;
	duration_ns: number;
	cause: string;
	owner: string | null;
	culprit: PathThread | null;
	waiters: PathThread[];
	function: string | null;
	library: string | null;
}

/** What is known of why a frame was late. */
interface Culprit extends RequestName {
	comm: string | null;
	text: string;
	path: StoredLink[];
}

interface Message {
	code: string;
	message: string;
}

interface EngineFigures {
	accuracy: Accuracy;
	certainty: Certainties;
	requests: number;
	busy_pct: number | null;
	runnable_pct: number | null;
	queued_pct: number | null;
	execute: { mean_ns: number | null };
	counted?: { busy_pct: number | null };
}

interface StreamFigures {
	source: string;
	process: string | null;
	pid: number | null;
	tid: number | null;
	count: number;
	fps: number;
	late: number;
	target_ns: number;
	time: { max_ns: number };
	certainty: Certainties;
}

/** A row of "processes" or of "clients". */
interface Usage {
	comm: string | null;
	pid: number | null;
	tid?: number | null;
	engine: string;
	busy_ns: number | null;
	busy_pct: number | null;
	certainty: Certainty;
}

interface Description {
	figures: {
		window: { start_ns: number; duration_ns: number };
		gpu: { busy_pct: number | null; idle_pct: number | null; certainty: Certainties };
		engines: Record<string, EngineFigures>;
		findings: Message[];
		warnings: Message[];
	};
	answers: {
		slowest: (RequestName & { latency_ns: number; certainty: Certainties })[] | null;
		gaps: (RequestName & { start_ns: number; duration_ns: number; cause: string | null; during: string | null; certainty: Certainties })[] | null;
		findings: Message[];
		warnings: Message[];
	};
	usage: Usage[];
	by_process: boolean;
	damage: string | null;
	doubts: string;
	options: {
		skipped: Kind[];
		max_items: number;
		zoom_width_ns: number;
		shown_frame_ns: number | null;
		colour_contexts: boolean;
	};
	engines: { name: string; accuracy: Accuracy; side_by_side: boolean }[];
	streams: { name: string; figures: StreamFigures }[];
	tasks: Task[];
	contexts: string[];
	kernels: string[];
	certainties: Certainties[];
	causes: string[];
	meanings: Record<string, string>;
	capped: boolean;
}

interface Window {
	decoder: Promise<Worker | null>;
}

interface Uint8ArrayConstructor {
	fromBase64?(text: string): Uint8Array<ArrayBuffer>;
}

declare namespace vis {
	interface Item {
		id: string;
		group: number;
		start: number;
		end: number;
		content: HTMLElement;
		className: string;
		style: string;
	}

	class DataSet {
		add(items: Item[]): void;
		remove(ids: string[]): void;
		getIds(): string[];
	}

	class Timeline {
		constructor(container: HTMLElement, items: DataSet, groups: object[], options: object);
		getWindow(): { start: Date; end: Date };
		setWindow(start: number, end: number, options: { animation: boolean }): void;
		on(name: "rangechange" | "changed", listener: () => void): void;
		redraw(): void;
		destroy(): void;
	}
}
