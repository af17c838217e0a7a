<span aria-hidden="true"></span>

<style>
	span {
		display: inline-block;
		flex: none;
		width: 14px;
		height: 14px;
		margin: 1px;
		border: 1.5px solid currentcolor;
		border-right-color: transparent;
		border-radius: var(--radius-round);
		animation: turn 0.8s linear infinite;
	}

	@keyframes turn {
		to {
			rotate: 1turn;
		}
	}
</style>
