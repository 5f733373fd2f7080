// What emit/timeline/html.c writes, and the part of vis-timeline that the page uses.

type Kind =
	| "queue" | "ready" | "execute" | "ctxsave" | "wait" | "other"
	| "freq" | "busy" | "vblank" | "mark" | "loss";

type Accuracy = "measured" | "inferred" | "upper-bound";

type Certainty = "exact" | "at-most" | "at-least" | "estimate";

/** By the key of each figure that is not exact. */
type Certainties = Partial<Record<string, Certainty>>;

/** Nanoseconds from the start of the window. */
interface TimeRange {
	from: number;
	to: number;
}

interface Task {
	comm: string | null;
	tid: number | null;
}

interface EngineFigures {
	accuracy: Accuracy;
	certainty: Certainties;
	requests: number;
	busy_pct: number | null;
	idle_pct: number | null;
	runnable_pct: number | null;
	queued_pct: number | null;
	wait_pct: number | null;
	execute: { mean_ns: number | null };
}

interface Description {
	figures: {
		window: { start_ns: number; duration_ns: number };
		gpu: { busy_pct: number | null; idle_pct: number | null; certainty: Certainties };
		engines: Record<string, EngineFigures>;
		warnings: { code: string; message: string }[];
	};
	engines: { name: string; accuracy: Accuracy; certainty: Certainties }[];
	doubts: string;
	options: {
		skipped: Kind[];
		max_items: number;
		zoom_width_ns: number;
		colour_contexts: boolean;
		gpu_timeline: boolean;
	};
	tasks: Task[];
	contexts: string[];
	capped: boolean;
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
		on(name: "click", listener: (properties: { event: MouseEvent }) => void): void;
		redraw(): void;
	}
}
